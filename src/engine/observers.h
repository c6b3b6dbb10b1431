// Outputs, and the histories that observers keep of the scene.
#ifndef ENGINE_OBSERVERS_H
#define ENGINE_OBSERVERS_H

#include "src/engine/sim.h"

observed_solver sim_observed(const pb_sim *sim, int slot, const field_values *values);

// Brings one of the simulation's outputs up to date. Fails if it is not finite.
pb_status sim_update_output(pb_sim *sim, pb_field field, pb_error *error);

// Whether a slot is about to read this output: for those of its own fields that `marks` has, or
// with NULL for its history.
static inline bool use_is_due(const solver_slot *slot, output_use use, const bool *marks)
{
    return marks ? marks[use.reader] : slot->model.fields[use.reader].info.role == PB_STATE;
}

// Computes those outputs at any values, such as a tape's.
pb_status sim_provide_outputs(pb_sim *sim, const solver_slot *slot, const bool *marks,
                              const field_values *values, pb_error *error);

// Advances the histories in `values` by one step. Their frames come from `memory`.
pb_status sim_sense(pb_sim *sim, const field_values *values, arena *memory, substep_frame *frame,
                    pb_error *error);

#endif
