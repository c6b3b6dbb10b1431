#ifndef ADJOINT_SENSORS_POSED_H
#define ADJOINT_SENSORS_POSED_H

#include "adjoint/rigid/collision.h"
#include "adjoint/rigid/solver.h"
#include "src/sensors/posed.h"

typedef struct {
    kinematics_bar placed;
    const rigid_system_bar *system;
} posed_tree_bar;

// Poses the rigid bodies again, with zeroed cotangents, in the scratch arena.
static inline pb_status pose_rigid_again(const adjoint_context *context, posed_tree *tree,
                                         posed_tree_bar *tree_bar)
{
    TRY(pose_rigid(&context->observed->forward, context->scratch, tree, context->error));
    *tree_bar = (posed_tree_bar){kinematics_bar_new(tree->system->model, context->scratch),
                                 &((const rigid_pass *)context->observed->adjoint)->bar};
    return context->scratch->failed ? error_no_memory(context->error) : PB_OK;
}

static inline void pose_rigid_adjoint(const observed_adjoint *rigid, const posed_tree *tree,
                                      const posed_tree_bar *tree_bar)
{
    const rigid_model *model = tree->system->model;
    const rigid_inputs inputs_bar = rigid_inputs_view(model, rigid->bar.of[PB_INPUT]);
    kinematics_adjoint(tree->system, tree->qpos, &tree->inputs, &tree->placed, &tree_bar->placed,
                       rigid_state_view(model, rigid->bar.of[PB_STATE]).qpos, &inputs_bar,
                       tree_bar->system);
}

static inline void posed_collider_adjoint(const posed_tree *tree, int geom, const collider *c,
                                          const shape *shape_bar, const posed_tree_bar *tree_bar)
{
    geom_collider_adjoint(tree->system, &tree->placed, geom, c, shape_bar, &tree_bar->placed,
                          tree_bar->system);
}

#endif
