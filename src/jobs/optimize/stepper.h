// A method that is asked for its next point and then told of it, so that the points of several
// starts can go into one batch.
#ifndef JOBS_OPTIMIZE_STEPPER_H
#define JOBS_OPTIMIZE_STEPPER_H

#include "src/jobs/optimize/search.h"

typedef struct {
    double *point; // that it asks about
    bool has_ended, has_converged;
    void *own;
} stepper;

typedef struct {
    // `point` holds the guess. After a success, close it.
    pb_status (*open)(stepper *walk, const search *s, arena *memory, pb_error *error);

    // An infinite loss says that the point diverged.
    pb_status (*tell)(stepper *walk, double loss, const double *gradient, pb_error *error);
    void (*close)(stepper *walk); // may be NULL
} stepper_type;

extern const stepper_type adam_stepper, lbfgs_stepper;

#endif
