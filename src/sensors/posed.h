// The rigid bodies, or a ghost, at one state: all that a sensor of shapes needs of them.
#ifndef SENSORS_POSED_H
#define SENSORS_POSED_H

#include "src/rigid/collision.h"
#include "src/rigid/health.h"

typedef struct {
    const rigid_system *system;
    const double *qpos;
    rigid_inputs inputs; // none for a ghost
    kinematics placed;
} posed_tree;

static inline pb_status pose_rigid(const observed_solver *rigid, arena *memory, posed_tree *tree,
                                   pb_error *error)
{
    const rigid_system *system = rigid->instance;
    *tree = (posed_tree){system, rigid_state_view(system->model, rigid->values.of[PB_STATE]).qpos,
                         .inputs = rigid_inputs_view(system->model, rigid->values.of[PB_INPUT])};
    TRY(check_rotations(system->model, tree->qpos, &tree->inputs, error));
    return kinematics_compute(system, tree->qpos, &tree->inputs, memory, &tree->placed)
               ? PB_OK
               : error_no_memory(error);
}

#endif
