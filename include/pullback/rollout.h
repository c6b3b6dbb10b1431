// Whole rollouts of a batch of environments, and their gradients, in one call each.
#ifndef PULLBACK_ROLLOUT_H
#define PULLBACK_ROLLOUT_H

#include "pullback/tape.h"

PB_BEGIN

// The simulations and tapes of a rollout. The next rollout reuses their memory.
typedef struct pb_batch pb_batch;

// Room for values of a field that a call writes.
typedef struct {
    pb_field field;
    double *data;
    size_t length;
} pb_buffer;

typedef struct {
    size_t size;
    long steps;
    long every;  // rows 0, every, 2 every, ... are kept; 0 is 1
    int envs;    // 0 is 1
    int threads; // 0 is OpenMP's default

    // A state's start, a parameter, or an input as (steps, *shape); the rest is the file's.
    // A value that is `envs` times that length gives each environment its own.
    const pb_values *values;
    size_t value_count;

    // Each is filled as (envs, steps / every + 1, *shape). Row k of an input or output goes with
    // input k, and row `steps` with the last input.
    const pb_buffer *observe;
    size_t observe_count;

    // Whole states, as pb_sim_save gives them, or NULL: one start for all environments or one for
    // each, and room for the end of each. State fields in `values` override the start's.
    const double *start;
    size_t start_length;
    double *end;
    size_t end_length;

    // An environment that fails stops, repeats its last row and gives zero gradients, and the call
    // succeeds. See pb_batch_failure. Bad arguments still fail the call.
    bool mask_errors;

    // Records for pb_rollout_back, if not NULL. The environments share `memory` equally, and
    // `steps` is not read.
    const pb_tape_options *tape;

    // Asked about every 50 ms, on the calling thread, here and in pb_rollout_back.
    bool (*interrupted)(void *context);
    void *context;
} pb_rollout_options;

PB_API pb_batch *pb_batch_new(const pb_model *model, pb_error *error);
PB_API void pb_batch_free(pb_batch *batch);

// Keeps none of the caller's arrays.
PB_API pb_status pb_rollout(pb_batch *batch, const pb_rollout_options *options, pb_error *error);

// Goes back through the last rollout; it may be called again with other cotangents. A cotangent
// has the shape of its field's observation; where `every` does not divide `steps`, a state's may
// have one more row, for the end. A gradient has the shape of its field's value: with the length
// of a shared value it is the sum over the environments, in their order.
PB_API pb_status pb_rollout_back(pb_batch *batch, const pb_values *cotangents,
                                 size_t cotangent_count, const pb_buffer *gradients,
                                 size_t gradient_count, pb_error *error);

// Of `envs` whole states, such as a rollout's `end`, returns those that are `chosen` to a keyframe,
// or to the file's start if `keyframe` is NULL.
PB_API pb_status pb_states_reset(const pb_model *model, const char *keyframe, double *states,
                                 size_t length, const bool *chosen, int envs, pb_error *error);

// Why an environment failed in the last rollout or in the last backward pass over it, or NULL.
PB_API const pb_error *pb_batch_failure(const pb_batch *batch, int env);

// An environment's tape after a recorded rollout, for its warning and its counters, or NULL.
PB_API pb_tape *pb_batch_tape(pb_batch *batch, int env);

PB_END

#endif
