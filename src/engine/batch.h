// A batch: the environments of one rollout, and how work on them is shared among threads.
#ifndef ENGINE_BATCH_H
#define ENGINE_BATCH_H

#include <stdatomic.h>

#include "pullback/rollout.h"
#include "src/engine/sim.h"

typedef struct {
    pb_sim *sim;      // with its tape, in a recorded rollout
    pb_error failure; // its status is PB_OK if there is none
    bool failed_forward;
} environment;

struct pb_batch {
    const pb_model *model;
    arena memory;  // for one backward pass
    pb_sim **sims; // one for each thread, for rollouts that are not recorded
    int sim_count;
    environment *environments;
    int environment_capacity;
    pb_rollout_options options; // of the last rollout, with defaults filled in and no arrays
    bool is_recorded;
};

typedef struct batch_run batch_run;

// The work on one environment. It asks batch_should_stop at each step.
typedef pb_status (*environment_task)(batch_run *run, int env, int thread, pb_error *error);

// Every thread reads this at every step, so it shares no cache line with the stack around it.
struct batch_run {
    _Alignas(128) pb_batch *batch;
    const void *arguments;
    atomic_int next, finished;
    atomic_int stop_from; // environments from this one on need not go on
    atomic_bool is_interrupted;
    caller_poll poll;
};

// Runs the task for every environment that has not failed. Unless errors are masked, the failure
// of the lowest environment is the call's, whichever thread met its own first.
pb_status batch_for_each(pb_batch *batch, environment_task task, const void *arguments,
                         pb_error *error);

bool batch_should_stop(batch_run *run, int env, int thread);

typedef struct {
    batch_run *run;
    int env, thread;
} batch_worker;

// For a simulation, which then asks the same within a step. Take it back before the worker ends.
caller_poll batch_poll(batch_worker *worker);

static inline int batch_thread_count(const pb_rollout_options *options)
{
    return options->threads < options->envs ? options->threads : options->envs;
}

static inline size_t batch_row_count(const pb_rollout_options *options)
{
    return (size_t)(options->steps / options->every) + 1;
}

// The length of a field's value, or gradient, for one environment.
static inline size_t batch_value_length(const pb_rollout_options *options, const declared_field *f)
{
    return f->info.role == PB_INPUT ? f->info.length * (size_t)options->steps : f->info.length;
}

// An environment's part of an array that is shared, or has `length` entries for each.
static inline size_t batch_offset(size_t whole, size_t length, int env)
{
    return whole == length ? 0 : length * (size_t)env;
}

// These check a caller's array: of a value or gradient, and of an observation or its cotangent.
// Each gives NULL, with an error, or the field.
const declared_field *batch_check_value(const pb_batch *batch, const pb_rollout_options *options,
                                        pb_values array, pb_error *error);
const declared_field *batch_check_rows(const pb_batch *batch, const pb_rollout_options *options,
                                       pb_values array, pb_error *error);

// Checks everything that a rollout is given, and fills in the defaults.
pb_status batch_check_options(const pb_batch *batch, pb_rollout_options *options, pb_error *error);

#endif
