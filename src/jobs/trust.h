// Whether an exact gradient is also a good guide: how it changes with the substep, and how the
// adjoint grows on its way back.
#ifndef JOBS_TRUST_H
#define JOBS_TRUST_H

#include "src/jobs/experiment.h"

// The norms of the two gradients' terms, and of their difference.
typedef struct {
    double own, finer, difference;
} gradient_shift;

// The experiment again, with more substeps.
typedef struct {
    pb_model *model;
    pb_rollout_options rollout;
    double **gradients;     // by variable; NULL where there is none to compare
    gradient_shift *shifts; // by checked field, for the caller to fill
    const char *failure;    // why there are none at all, or NULL
} refinement;

// A hard impact's derivative can be the same by chance with half the substep, so one more substep
// than that gives a second opinion.
enum { HALVED, SECOND_OPINION, REFINEMENT_COUNT };

// Starts from a zeroed struct. Close it whether or not this fails.
pb_status refinement_open(refinement *finer, experiment *test, long substeps);
void refinement_close(refinement *finer);

// Of one entry of a field, or of all of it if `entry` is -1. Each value's term is its gradient
// times its `direction`.
gradient_shift refinement_compare(const refinement *finer, const experiment *test,
                                  const variable *checked, const double *direction, long entry);

// The difference relative to the larger gradient. NaN if both are too small to measure.
double gradient_shift_share(gradient_shift shift, const experiment *test);

// For each of steps + 1 times, the norm of the gradient of a random sum of the final state in the
// state at that time, relative to the last.
pb_status adjoint_norms_measure(experiment *test, double *norms);

// The largest geometric mean of the norms in a tenth of the time, over that in the last tenth. So
// neither a spike during an impact counts, nor the first spreading from velocities to positions.
double adjoint_growth(const double *norms, long steps);

#endif
