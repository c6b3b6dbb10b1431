// A tape records the steps of a simulation and carries gradients back through them.
//
// It has a position, which follows the simulation while it records and goes down by one with each
// pb_step_back. Stepping back never changes the simulation. From the first pb_grad_add or
// pb_step_back until pb_tape_rewind or pb_tape_clear, the simulation cannot step.
#ifndef PULLBACK_TAPE_H
#define PULLBACK_TAPE_H

#include "pullback/sim.h"

PB_BEGIN

typedef struct pb_tape pb_tape;

typedef struct {
    size_t size;
    size_t memory;       // [bytes] for frames and checkpoints; 0 is 2 GiB
    long window;         // the most substeps whose frames are kept; 0 lets the budget decide
    long steps;          // the steps that will be recorded, if known: the tape plans for them
    const pb_field *wrt; // the fields whose gradients will be read; NULL is all
    size_t wrt_count;
} pb_tape_options;

// Work counters since the tape was last cleared. The tape owns this struct, which may grow.
typedef struct {
    long steps;               // recorded
    long position;            // in steps
    long recomputed_substeps; // run forward again on the way back
    long checkpoints;         // held now
    size_t peak_bytes;        // of frames and checkpoints
    size_t input_bytes;       // of the log of inputs, which is outside the budget
} pb_tape_stats;

// Records every later step of `sim`. A simulation has at most one tape.
PB_API pb_tape *pb_tape_new(pb_sim *sim, const pb_tape_options *options, pb_error *error);
PB_API void pb_tape_free(pb_tape *tape);

// Adds the loss's derivative in a state or an output, as it was at the tape's position.
PB_API pb_status pb_grad_add(pb_tape *tape, pb_field field, const double *values, size_t length,
                             pb_error *error);

PB_API pb_status pb_step_back(pb_tape *tape, pb_error *error);

// Reads the gradient in a state at the tape's position, in an input of the step that starts
// there, or in a parameter over the steps from there on.
PB_API pb_status pb_grad_get(pb_tape *tape, pb_field field, double *values, size_t length,
                             pb_error *error);

// Zeroes all gradients and returns to the last step, for another backward pass or more steps.
PB_API void pb_tape_rewind(pb_tape *tape);

// Forgets all steps and gradients, and keeps the memory for the next recording.
PB_API void pb_tape_clear(pb_tape *tape);

// Why this backward pass is not exact (solves that stopped on their iteration cap), or NULL.
PB_API const char *pb_tape_warning(pb_tape *tape);

PB_API const pb_tape_stats *pb_tape_get_stats(pb_tape *tape);

PB_END

#endif
