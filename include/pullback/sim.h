// A simulation is one environment: a model's state, inputs and parameters, stepped in time.
// One thread at a time may use it.
#ifndef PULLBACK_SIM_H
#define PULLBACK_SIM_H

#include "pullback/model.h"

PB_BEGIN

typedef struct pb_sim pb_sim;

typedef struct {
    size_t size;
    int threads; // for the islands of a large scene; 0 is OpenMP's default

    // Asked about every 50 ms between the substeps of pb_step and pb_step_back, on the calling
    // thread. True fails the call with PB_ERROR_INTERRUPTED.
    bool (*interrupted)(void *context);
    void *context;
} pb_sim_options;

PB_API pb_sim *pb_sim_new(const pb_model *model, const pb_sim_options *options, pb_error *error);

// A tape that outlives its simulation can only be freed.
PB_API void pb_sim_free(pb_sim *sim);

PB_API const pb_model *pb_sim_model(const pb_sim *sim);

// Sets a state, input or parameter. An input keeps its value until it is set again. Values must
// be finite and within the field's bounds. Once a tape holds steps, only inputs can be set.
PB_API pb_status pb_set(pb_sim *sim, pb_field field, const double *values, size_t length,
                        pb_error *error);

PB_API pb_status pb_get(pb_sim *sim, pb_field field, double *values, size_t length,
                        pb_error *error);

// Advances by one timestep.
PB_API pb_status pb_step(pb_sim *sim, pb_error *error);

// [s]
PB_API double pb_sim_time(const pb_sim *sim);

// Returns the state and inputs to a keyframe, or to the file's start if `keyframe` is NULL.
// Parameters stay as they are.
PB_API pb_status pb_sim_reset(pb_sim *sim, const char *keyframe, pb_error *error);

// Copy the whole state, of pb_model_state_length() doubles. With the same inputs and parameters
// a restored simulation goes on with the same bits. The layout is private to one build and model.
PB_API pb_status pb_sim_save(const pb_sim *sim, double *state, size_t length, pb_error *error);
PB_API pb_status pb_sim_restore(pb_sim *sim, const double *state, size_t length, pb_error *error);

PB_END

#endif
