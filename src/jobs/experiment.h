// The function that gradcheck examines: a random linear loss over one rollout, around one point.
#ifndef JOBS_EXPERIMENT_H
#define JOBS_EXPERIMENT_H

#include "pullback/gradcheck.h"
#include "src/base/arena.h"

// A state, input or parameter. An input's values are (steps, *shape).
typedef struct {
    pb_field field;
    const pb_field_info *info;
    size_t length;
    double *values;
    double *gradient; // of the loss, if the field is checked
} variable;

typedef struct {
    const pb_model *model;
    pb_gradcheck_options options; // with its defaults filled in
    arena memory;
    pb_error *error;
    double done; // the fraction that `interrupted` is told
    pb_batch *batch;
    pb_rollout_options rollout; // at the point, with one value for each variable

    variable *variables;
    size_t variable_count;
    pb_values *values;
    double *trial_values; // of one variable, for two environments

    // For each observed field: its rows at the point, their weights, and room for two trials.
    pb_buffer *rows, *trial_rows;
    pb_values *weights;

    double size;  // the root of the sum of the loss's squared terms
    double noise; // in the loss, from round-off
    const char *gradient_warning;
    long rollouts, failed_rollouts;
    double rollout_seconds, gradient_seconds;
} experiment;

// Chooses the point and the loss, and measures the gradient, the noise and the times. `model`,
// `options` and `error` are set and the rest is zero. Close it whether or not this fails.
pb_status experiment_open(experiment *test);
void experiment_close(experiment *test);

// Tells the caller how much is done, and gives its answer.
bool experiment_should_stop(const experiment *test);

variable *experiment_variable(const experiment *test, pb_field field);

// The change of the loss with other values for one variable, or NaN if the rollout fails.
pb_status experiment_try(experiment *test, const variable *moved, const double *values,
                         double *change);

// A line through the point: values[indices[i]] moves by t direction[indices[i]].
typedef struct {
    experiment *test;
    const variable *moved;
    const double *direction;
    const size_t *indices;
    size_t count;
} line;

// The change of the loss at two places on a `line`, or NaN where the rollout fails.
pb_status experiment_evaluate(void *along, const double t[2], double change[2]);

#endif
