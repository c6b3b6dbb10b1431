// The point at which gradcheck compares: a start, parameters, and inputs that move.
#ifndef JOBS_POINT_H
#define JOBS_POINT_H

#include "src/jobs/experiment.h"

// Fills in the experiment's variables, and its rollout's values and start.
pb_status point_choose(experiment *test);

#endif
