// The first guess of each segment's start: what was measured there, and for the rest what the
// segment before it ends with.
#ifndef JOBS_IDENTIFY_GUESS_H
#define JOBS_IDENTIFY_GUESS_H

#include "src/jobs/identify/columns.h"

// Fills every trial's `now` and `state_ranges`, and the segments' whole states.
pb_status guess_starts(const fit *problem, const recording *logs);

#endif
