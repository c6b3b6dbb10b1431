#ifndef JOBS_IDENTIFY_REMARK_H
#define JOBS_IDENTIFY_REMARK_H

#include <math.h>

#include "pullback/identify.h"

// What tables say beside an estimate, or NULL.
static inline const char *estimate_remark(const pb_estimate *e)
{
    return e->no_effect      ? "no effect"
           : e->on_bound     ? "on a bound"
           : isinf(e->error) ? "not fixed alone"
                             : NULL;
}

#endif
