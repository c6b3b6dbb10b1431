// How the residuals of a finished fit scatter, which sets the size of its standard errors.
#ifndef JOBS_IDENTIFY_SCATTER_H
#define JOBS_IDENTIFY_SCATTER_H

#include "src/jobs/identify/fit.h"

typedef struct {
    double variance;    // the covariance is this, times the next, over the Gauss-Newton matrix
    double correlation; // the rows that count as one; 1 for white noise
    double outliers;    // the fraction that lies beyond five times the noise
} scatter;

// From every trial's `now`. The variance is NaN if there are no more measurements than unknowns.
pb_status scatter_measure(const fit *problem, scatter *found);

#endif
