// How a search or a fit ended, in a word.
#ifndef JOBS_ENDING_H
#define JOBS_ENDING_H

#include "pullback/job.h"

static inline const char *ending_name(pb_ending ending)
{
    static const char *const names[] = {"converged", "stalled", "capped", "interrupted"};
    return names[ending];
}

#endif
