// L-BFGS on the adjoint, over the unknowns and all segments' starts at once. An iteration costs
// about two rollouts whatever the count of unknowns, and needs no step Jacobians.
#ifndef JOBS_IDENTIFY_QUASI_NEWTON_H
#define JOBS_IDENTIFY_QUASI_NEWTON_H

#include "src/jobs/identify/fit.h"

// Leaves the best point in `now`, also when it fails with PB_ERROR_INTERRUPTED. `is_idle` marks the
// unknowns that have no effect.
pb_status quasi_newton_minimize(fit *problem, bool *is_idle);

#endif
