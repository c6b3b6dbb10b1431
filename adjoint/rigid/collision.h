#ifndef ADJOINT_RIGID_COLLISION_H
#define ADJOINT_RIGID_COLLISION_H

#include "adjoint/geometry/contact/convex.h"
#include "adjoint/rigid/kinematics.h"
#include "src/rigid/collision.h"

// `placed_shape` is what geom_shape gave. The size's cotangent goes to geom_size, or for a mesh to
// mesh_scale.
void geom_shape_adjoint(const rigid_model *model, const kinematics *placed, int g,
                        const shape *placed_shape, const shape *shape_bar,
                        const kinematics_bar *placed_bar, const rigid_system_bar *system_bar);

// Zero, but a height field's cotangents add straight to the parameters'.
collider_bar geom_collider_bar(const rigid_model *model, int g, const rigid_system_bar *system_bar);

// `c` is what geom_collider gave, and `shape_bar` the cotangent of its shape.
void geom_collider_adjoint(const rigid_system *system, const kinematics *placed, int g,
                           const collider *c, const shape *shape_bar,
                           const kinematics_bar *placed_bar, const rigid_system_bar *system_bar);

// For one point between two geoms. `axis_bar` is a further cotangent of the second's z axis.
void geom_touch_adjoint(const rigid_system *system, const kinematics *placed, geom_pair geoms,
                        const touch *point, touch point_bar, vec3 axis_bar,
                        const kinematics_bar *placed_bar, const rigid_system_bar *system_bar);

// For one contact of collision_find. The normal's cotangent is that of the first axis.
void collision_adjoint(const rigid_system *system, const kinematics *placed, const contact *c,
                       const contact *c_bar, const kinematics_bar *placed_bar,
                       const rigid_system_bar *system_bar);

#endif
