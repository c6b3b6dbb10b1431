// The frames of a run, within a memory budget: kept, or made again from checkpoints.
//
// All frames are kept while they fit. After that, half of the budget holds one window of frames
// and half holds checkpoints. While a checkpoint for every window fits, going back costs one more
// forward pass; beyond that, checkpoints are placed by the binomial rule.
#ifndef ADJOINT_TAPE_RECORD_H
#define ADJOINT_TAPE_RECORD_H

#include "adjoint/tape/checkpoints.h"
#include "adjoint/tape/inputs.h"
#include "src/engine/sim.h"

// Consecutive frames, linked from the last to the first.
typedef struct {
    arena memory;
    long first, end; // positions, in substeps
    const substep_frame *last;
    const substep_frame *cursor; // the one last fetched, or NULL
    long cursor_position;
} frame_window;

typedef struct {
    pb_sim *sim;
    size_t budget;    // [bytes]
    long most_frames; // the caller's window
    long horizon;     // the substeps that will be recorded; 0 if unknown

    long length; // substeps recorded
    frame_window window;
    checkpoint_store checkpoints;
    input_log inputs;
    double *replayed; // the state of a recomputation

    bool keeps_all;
    size_t largest_frame; // [bytes]
    long spacing;         // doubles whenever the checkpoints are thinned
    long next_checkpoint;
    long recomputed;
    size_t peak_bytes;
} run_record;

// Returns false if there is no memory.
bool record_init(run_record *record, pb_sim *sim, arena *memory);
void record_free(run_record *record);

// Sets the limits of an empty record.
void record_configure(run_record *record, size_t budget, long most_frames, long horizon);
void record_clear(run_record *record);

// Runs one step of the simulation and records it. If it fails, the record is as it was.
pb_status record_step(run_record *record, pb_error *error);

// The frame of a substep. It stays valid until another is fetched.
pb_status record_fetch(run_record *record, long position, const substep_frame **frame,
                       pb_error *error);

// The state before a substep, for its outputs. It stays valid until a frame is fetched.
pb_status record_state(run_record *record, long position, double **state, pb_error *error);

// The simulation's parameters, with the inputs of a recorded step.
field_values record_values(run_record *record, long step);

#endif
