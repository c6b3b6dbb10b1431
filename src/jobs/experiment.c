#include "src/jobs/experiment.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "src/base/memory.h"
#include "src/base/sort.h"
#include "src/jobs/clock.h"
#include "src/jobs/point.h"
#include "src/jobs/random.h"

enum { FEWEST_ROWS = 10, TIMED_RUNS = 3 };

variable *experiment_variable(const experiment *test, pb_field field)
{
    for (size_t i = 0; i < test->variable_count; i++)
        if (test->variables[i].field == field) return &test->variables[i];
    return NULL;
}

bool experiment_should_stop(const experiment *test)
{
    const pb_progress progress = {.loss = NAN, .done = test->done, .seconds_left = NAN};
    return test->options.progress && test->options.progress(test->options.context, &progress);
}

static bool is_interrupted(void *test)
{
    return experiment_should_stop(test);
}

// Outputs cost time, so the loss takes few rows. They include the last, which every input reaches.
static long row_spacing(long steps)
{
    long every = steps / FEWEST_ROWS;
    while (every > 1 && steps % every != 0) every--;
    return every > 1 ? every : 1;
}

static pb_status add_observed(experiment *test)
{
    const size_t count = test->options.observe_count;
    const size_t row_count = (size_t)(test->rollout.steps / test->rollout.every) + 1;
    arena *memory = &test->memory;
    test->rows = ARENA_ARRAY(memory, pb_buffer, count);
    test->trial_rows = ARENA_ARRAY(memory, pb_buffer, count);
    test->weights = ARENA_ARRAY(memory, pb_values, count);
    for (size_t i = 0; i < count && !memory->failed; i++) {
        const pb_field field = test->options.observe[i];
        const size_t length = row_count * pb_model_field_info(test->model, field)->length;
        test->rows[i] = (pb_buffer){field, ARENA_ARRAY(memory, double, length), length};
        test->trial_rows[i] =
            (pb_buffer){field, ARENA_ARRAY(memory, double, 2 * length), 2 * length};
    }
    size_t longest = 0;
    for (size_t i = 0; i < test->variable_count; i++)
        if (test->variables[i].length > longest) longest = test->variables[i].length;
    test->trial_values = ARENA_ARRAY(memory, double, 2 * longest);
    test->rollout.observe = test->rows;
    test->rollout.observe_count = count;
    return memory->failed ? error_no_memory(test->error) : PB_OK;
}

// Each field's weights are divided by its root mean square, so that all fields count alike.
static pb_status choose_weights(experiment *test)
{
    double squared_size = 0;
    for (size_t i = 0; i < test->options.observe_count; i++) {
        const pb_buffer rows = test->rows[i];
        double *weights = ARENA_ARRAY(&test->memory, double, rows.length);
        if (!weights) return error_no_memory(test->error);
        double squares = 0;
        for (size_t k = 0; k < rows.length; k++) squares += rows.data[k] * rows.data[k];
        const double typical = fmax(sqrt(squares / (double)rows.length), 1e-2);
        random_stream stream = random_start(test->options.seed, PURPOSE_WEIGHTS,
                                            pb_model_field_info(test->model, rows.field)->name);
        for (size_t k = 0; k < rows.length; k++) {
            weights[k] = random_weight(&stream) / typical;
            squared_size += weights[k] * rows.data[k] * weights[k] * rows.data[k];
        }
        test->weights[i] = (pb_values){rows.field, weights, rows.length};
    }
    test->size = fmax(sqrt(squared_size), 1);
    return PB_OK;
}

static pb_status measure_rollout(experiment *test)
{
    test->rollout_seconds = INFINITY;
    for (int run = 0; run < TIMED_RUNS; run++) {
        const double start = clock_seconds();
        TRY(pb_rollout(test->batch, &test->rollout, test->error));
        test->rollout_seconds = fmin(test->rollout_seconds, clock_seconds() - start);
    }
    return PB_OK;
}

static pb_status measure_gradient(experiment *test)
{
    const size_t count = test->options.wrt_count;
    pb_buffer *gradients = ARENA_ARRAY(&test->memory, pb_buffer, count);
    for (size_t i = 0; i < count && !test->memory.failed; i++) {
        variable *checked = experiment_variable(test, test->options.wrt[i]);
        checked->gradient = ARENA_ZEROED(&test->memory, double, checked->length);
        gradients[i] = (pb_buffer){checked->field, checked->gradient, checked->length};
    }
    if (test->memory.failed) return error_no_memory(test->error);

    const pb_tape_options tape = {.size = sizeof tape,
                                  .memory = memory_for_tapes(),
                                  .wrt = test->options.wrt,
                                  .wrt_count = count};
    pb_rollout_options recorded = test->rollout;
    recorded.tape = &tape;
    test->gradient_seconds = INFINITY;
    for (int run = 0; run < TIMED_RUNS; run++) {
        const double start = clock_seconds();
        TRY(pb_rollout(test->batch, &recorded, test->error));
        TRY(pb_rollout_back(test->batch, test->weights, test->options.observe_count, gradients,
                            count, test->error));
        test->gradient_seconds = fmin(test->gradient_seconds, clock_seconds() - start);
    }
    const char *warning = pb_tape_warning(pb_batch_tape(test->batch, 0));
    if (warning) test->gradient_warning = arena_format(&test->memory, "%s", warning);
    return test->memory.failed ? error_no_memory(test->error) : PB_OK;
}

// Term by term, so that a small change is not lost against the loss itself.
static double loss_change(const experiment *test, int env)
{
    double change = 0;
    for (size_t i = 0; i < test->options.observe_count; i++) {
        const pb_buffer rows = test->rows[i];
        const double *trial = test->trial_rows[i].data + env * rows.length;
        for (size_t k = 0; k < rows.length; k++)
            change += test->weights[i].data[k] * (trial[k] - rows.data[k]);
    }
    return change;
}

// Runs both rows of `trial_values` in place of one variable.
static pb_status run_trials(experiment *test, const variable *moved, double change[2])
{
    if (is_interrupted(test)) return error_set(test->error, PB_ERROR_INTERRUPTED, "interrupted");
    pb_rollout_options trials = test->rollout;
    trials.envs = 2;
    trials.threads = test->options.threads;
    trials.observe = test->trial_rows;
    trials.mask_errors = true;

    pb_values *slot = &test->values[moved - test->variables];
    const pb_values at_point = *slot;
    *slot = (pb_values){moved->field, test->trial_values, 2 * moved->length};
    const pb_status status = pb_rollout(test->batch, &trials, test->error);
    *slot = at_point;
    if (status == PB_ERROR_MEMORY || status == PB_ERROR_INTERRUPTED) return status;

    for (int env = 0; env < 2; env++) {
        const pb_error *failure =
            status == PB_OK ? pb_batch_failure(test->batch, env) : test->error;
        if (failure && failure->status == PB_ERROR_MEMORY) return error_no_memory(test->error);
        change[env] = failure ? NAN : loss_change(test, env);
        test->rollouts++;
        test->failed_rollouts += failure != NULL;
    }
    return PB_OK;
}

pb_status experiment_try(experiment *test, const variable *moved, const double *values,
                         double *change)
{
    for (int env = 0; env < 2; env++)
        memcpy(test->trial_values + env * moved->length, values, moved->length * sizeof *values);
    double changes[2] = {NAN, NAN};
    const pb_status status = run_trials(test, moved, changes);
    *change = changes[0];
    return status;
}

pb_status experiment_evaluate(void *along, const double t[2], double change[2])
{
    const line *path = along;
    const variable *moved = path->moved;
    for (int env = 0; env < 2; env++) {
        double *trial = path->test->trial_values + env * moved->length;
        memcpy(trial, moved->values, moved->length * sizeof *trial);
        for (size_t i = 0; i < path->count; i++)
            trial[path->indices[i]] += t[env] * path->direction[path->indices[i]];
    }
    return run_trials(path->test, moved, change);
}

// Over steps so short that the loss is linear, f(h) + f(-h) is round-off and the solvers' error.
static pb_status noise_through(experiment *test, const variable *moved, double *noise)
{
    static const double steps[] = {1e-10, 1e-11, 1e-12, 1e-13};
    random_stream stream = random_start(test->options.seed, PURPOSE_NOISE, moved->info->name);
    *noise = 0;
    for (size_t k = 0; k < sizeof steps / sizeof *steps; k++) {
        for (size_t i = 0; i < moved->length; i++) {
            const double value = moved->values[i];
            double offset = steps[k] * random_weight(&stream) * fmax(fabs(value), 1e-2);
            if (fabs(offset) > fmin(value - moved->info->lower, moved->info->upper - value))
                offset = 0;
            test->trial_values[i] = value + offset;
            test->trial_values[moved->length + i] = value - offset;
        }
        double change[2];
        TRY(run_trials(test, moved, change));
        *noise = fmax(*noise, fabs(change[0] + change[1]) / 2);
    }
    return PB_OK;
}

// The median over the states and inputs: one of them may sit on a jump, which is not noise.
static pb_status measure_noise(experiment *test)
{
    double *samples = ARENA_ARRAY(&test->memory, double, test->variable_count);
    if (!samples) return error_no_memory(test->error);
    size_t count = 0;
    for (size_t i = 0; i < test->variable_count; i++) {
        if (test->variables[i].info->role == PB_PARAMETER) continue;
        TRY(noise_through(test, &test->variables[i], &samples[count]));
        count += samples[count] > 0;
    }
    qsort(samples, count, sizeof *samples, compare_doubles);
    test->noise = fmax(count ? samples[(count - 1) / 2] : 0, DBL_EPSILON * test->size);
    return PB_OK;
}

pb_status experiment_open(experiment *test)
{
    test->rollout = (pb_rollout_options){.size = sizeof test->rollout,
                                         .steps = test->options.steps,
                                         .every = row_spacing(test->options.steps),
                                         .threads = 1,
                                         .interrupted = is_interrupted,
                                         .context = test};
    TRY(point_choose(test));
    TRY(add_observed(test));
    test->batch = pb_batch_new(test->model, test->error);
    if (!test->batch) return test->error->status;
    TRY(measure_rollout(test));
    TRY(choose_weights(test));
    TRY(measure_gradient(test));
    return measure_noise(test);
}

void experiment_close(experiment *test)
{
    pb_batch_free(test->batch);
    arena_free(&test->memory);
}
