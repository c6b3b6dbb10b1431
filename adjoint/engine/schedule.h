// The cotangents of a simulation's fields, and the substep's schedule run backwards over them.
#ifndef ADJOINT_ENGINE_SCHEDULE_H
#define ADJOINT_ENGINE_SCHEDULE_H

#include "adjoint/base/solver.h"
#include "src/engine/sim.h"

typedef struct {
    pb_sim *sim;
    void *adjoints[SOLVER_COUNT]; // by slot
    field_values bar;
    bool *wanted; // by field
    bool *seeded; // by field: outputs whose cotangents have yet to reach the state's
    bool is_seeded;
    double *parameter_gradients; // the parameters' cotangents plus what the constants give
    bool has_parameter_gradients;
    long unconverged;
} sim_adjoint;

// Returns false if there is no memory.
bool sim_adjoint_init(sim_adjoint *adjoint, pb_sim *sim, arena *memory);

// Zeroes every cotangent.
void sim_adjoint_restart(sim_adjoint *adjoint);

// `values` has the inputs that the substep had; its state is the frame's.
pb_status sim_substep_adjoint(sim_adjoint *adjoint, field_values values, const substep_frame *frame,
                              pb_error *error);

// Brings `parameter_gradients` up to date.
pb_status sim_prepare_adjoint(sim_adjoint *adjoint, pb_error *error);

// Fails, naming the entity, if an entry of the state's cotangent is not within `limit`.
pb_status sim_adjoint_check(sim_adjoint *adjoint, double limit, pb_error *error);

const solver_adjoint *adjoint_type(const sim_adjoint *adjoint, int slot);
adjoint_context sim_adjoint_context(sim_adjoint *adjoint, int slot, const field_values *values,
                                    const field_values *bar, pb_error *error);

// Zeroes the outputs' cotangents.
void sim_adjoint_forget_seeds(sim_adjoint *adjoint);

#endif
