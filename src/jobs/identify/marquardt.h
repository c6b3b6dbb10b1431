// Levenberg-Marquardt, within the bounds and the possible inertias.
#ifndef JOBS_IDENTIFY_MARQUARDT_H
#define JOBS_IDENTIFY_MARQUARDT_H

#include "src/jobs/identify/normal.h"

// Leaves the best point in `now`, also when it fails with PB_ERROR_INTERRUPTED. `is_linearized`
// says whether the equations are those of that point, or of one so near that
// the errors are the same.
pb_status marquardt_minimize(fit *problem, normal_equations *equations, bool *is_linearized);

#endif
