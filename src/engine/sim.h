// A simulation, and the substep that it and a tape both run.
#ifndef ENGINE_SIM_H
#define ENGINE_SIM_H

#include "pullback/tape.h"
#include "src/base/poll.h"
#include "src/engine/model.h"

// What a substep leaves for its adjoint.
typedef struct substep_frame {
    const struct substep_frame *previous; // for the tape's use
    const double *start;                  // the state before the substep, up to copied_length
    bool has_sensed;                      // it starts a step in which histories advance
    void *solvers[];                      // by slot
} substep_frame;

// The calls by which the engine reaches a tape.
typedef struct {
    // Runs and records the substeps of one step. If it fails, the tape is as it was.
    pb_status (*step)(pb_tape *tape, pb_error *error);
    // Clears the tape and gives it new options, keeping its memory.
    pb_status (*configure)(pb_tape *tape, const pb_tape_options *options, pb_error *error);
    // The simulation is being freed.
    void (*abandon)(pb_tape *tape);
} tape_calls;

typedef struct linearizer linearizer;

struct pb_sim {
    const pb_model *model;
    arena memory, frame, scratch;
    arena lasting_scratch; // of an evaluation of outputs that several adjoints share
    field_values values;
    void *instances[SOLVER_COUNT]; // by slot
    double *backup;                // the state before a step
    double *prepared_parameters;   // those that the instances' constants derive from
    bool is_prepared, parameters_were_set;
    bool *wanted_outputs; // by field: each that was ever read is computed with its solver's others
    unsigned has_outputs; // a bit for each slot: they are those of the current state and inputs
    long step_count;      // since the last reset or restore, for messages
    int threads;
    caller_poll poll;
    linearizer *linearizer; // in `memory`, from the first step Jacobian on

    const tape_calls *tape_calls;
    pb_tape *tape;
    bool is_held; // the tape depends on the state and the parameters staying as they are

    struct pb_listener *listeners;
    enum { CALLING_NONE, CALLING_SETTERS, CALLING_READERS } calling; // which callbacks are running
};

#define DEFAULT_TAPE_MEMORY ((size_t)2 << 30)

pb_status check_tape_options(const pb_model *model, const pb_tape_options *options,
                             pb_error *error);

// A step of many substeps may be long, so each substep and each adjoint of one asks this first.
static inline pb_status sim_check_interruption(pb_sim *sim, pb_error *error)
{
    if (sim->model->scene.substeps == 1 || !poll_says_stop(&sim->poll)) return PB_OK;
    return error_set(error, PB_ERROR_INTERRUPTED, "interrupted");
}

// Fails while a tape or a callback depends on the state and the parameters, and names `what`.
pb_status sim_check_settable(const pb_sim *sim, const char *what, pb_error *error);

// Takes a whole state with its inputs and parameters, which the caller has checked.
void sim_replace_values(pb_sim *sim, const field_values *values, long step_count);

// Brings the derived constants up to date.
pb_status sim_prepare(pb_sim *sim, pb_error *error);

solver_context sim_context(pb_sim *sim, int slot, const field_values *values, pb_error *error);

// Of a substep.
enum { SUBSTEP_IS_RECORDED = 1, SUBSTEP_STARTS_STEP = 2 };

// Advances `values` by one substep, with the simulation's constants, and takes the frame from
// `memory`. If it fails, the state is undefined, and the frame is NULL or good for sim_recall.
pb_status sim_substep(pb_sim *sim, const field_values *values, arena *memory, unsigned traits,
                      substep_frame **frame, pb_error *error);

// Turns a later state into that before a recorded substep, as far as the substep and the outputs
// read it.
void sim_recall(const pb_sim *sim, const substep_frame *frame, double *state);

#endif
