// One damped Gauss-Newton step, within the bounds and the possible inertias.
#ifndef JOBS_IDENTIFY_STEP_H
#define JOBS_IDENTIFY_STEP_H

#include "src/jobs/identify/cost.h"
#include "src/jobs/identify/normal.h"
#include "src/math/box_quadratic.h"

#define FIRST_DAMPING 1e-3

typedef struct {
    fit *problem;
    normal_equations *equations;
    score at; // `now`
    double damping;
    double *matrix, *gradient, *lower, *upper;
    bool *is_penalized; // by triangle and side
    box_quadratic step;
} stepper;

// In the equations' arena.
pb_status stepper_new(fit *problem, normal_equations *equations, stepper *s);

// Finds `step.x` from the reduced equations, and what the undamped model gains by it. False if
// round-off allows none.
bool step_solve(stepper *s, double *gain);

// Shortens the step to a fraction, and simulates `next` there. A point at which the simulation
// fails has an infinite cost.
pb_status step_try(const stepper *s, double fraction, score *reached);

#endif
