// Bounded L-BFGS, by NLopt, on a function that has no value at some points.
#ifndef JOBS_LBFGS_H
#define JOBS_LBFGS_H

#include "src/base/error.h"

typedef struct {
    double value;
    bool has_diverged; // there is no value here: the search backs off
    bool wants_stop;   // the search ends; the point still counts, unless it has diverged
} lbfgs_answer;

typedef struct {
    size_t count;
    const double *lower, *upper; // infinite where there is no bound
    long most_evaluations;
    double tolerance;  // it ends when a fresh start gains less than this fraction of the value
    double first_step; // the length of the first trial step; scale the unknowns to be alike

    // Gets a zeroed answer. A failure ends the search with that status.
    pb_status (*evaluate)(void *context, const double *x, double *gradient, lbfgs_answer *answer,
                          pb_error *error);
    void *context;
} lbfgs_problem;

typedef struct {
    double value; // the least that was met; infinite if the first point diverged
    long evaluations, diverged;
    bool has_converged, was_stopped; // neither, if the evaluations ran out or the first diverged
} lbfgs_outcome;

// `x` is the guess, which is moved within the bounds. It gets the best point, also on a failure.
pb_status lbfgs_minimize(const lbfgs_problem *problem, double *x, lbfgs_outcome *outcome,
                         pb_error *error);

#endif
