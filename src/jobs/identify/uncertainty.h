// The estimates' covariance, from the Gauss-Newton matrix with the starts eliminated.
#ifndef JOBS_IDENTIFY_UNCERTAINTY_H
#define JOBS_IDENTIFY_UNCERTAINTY_H

#include "src/jobs/identify/normal.h"
#include "src/jobs/identify/scatter.h"

// Fills in the estimates' errors and effects, and the result's matrices and combinations, with a
// note for each of those. The equations are reduced without damping.
pb_status uncertainty_find(const fit *problem, const normal_equations *equations, scatter residuals,
                           const bool *is_idle, pb_estimate *estimates, pb_identify_result *result);

#endif
