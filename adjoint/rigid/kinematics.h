#ifndef ADJOINT_RIGID_KINEMATICS_H
#define ADJOINT_RIGID_KINEMATICS_H

#include "adjoint/rigid/system.h"
#include "src/rigid/kinematics.h"

// A pose's cotangent is a spatial force: the loss changes by its product with a small spatial
// displacement of the body. So cotangents sum up the tree as forces do, and a joint's share is
// their product with its axis.
typedef struct {
    spatial *poses;
    inertia *inertias;
    spatial *axes;
} kinematics_bar;

// Zeroed; check the arena afterwards.
kinematics_bar kinematics_bar_new(const rigid_model *model, arena *memory);

// For a point that is fixed in a body, at `position` in the world, and a turn about it.
static inline void body_point_adjoint(const rigid_model *model, const kinematics *placed, int body,
                                      vec3 position, vec3 position_bar, vec3 turn_bar,
                                      const kinematics_bar *placed_bar)
{
    const vec3 point = position - body_origin(model, placed, body);
    placed_bar->poses[body] =
        spatial_add(placed_bar->poses[body], spatial_force_at(point, position_bar, turn_bar));
}

// Uses up `placed_bar`. The inputs and their cotangents are NULL together.
void kinematics_adjoint(const rigid_system *system, const double *qpos, const rigid_inputs *inputs,
                        const kinematics *placed, const kinematics_bar *placed_bar,
                        double *qpos_bar, const rigid_inputs *inputs_bar,
                        const rigid_system_bar *system_bar);

#endif
