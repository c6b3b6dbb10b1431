#ifndef ADJOINT_RIGID_ATTACHMENT_H
#define ADJOINT_RIGID_ATTACHMENT_H

#include "adjoint/rigid/kinematics.h"
#include "src/rigid/attachment.h"

// For its position, and a small rotation vector in world axes.
static inline void attachment_adjoint(const rigid_model *model, const kinematics *placed,
                                      attachment at, vec3 position_bar, vec3 turn_bar,
                                      const kinematics_bar *placed_bar, attachment at_bar)
{
    body_point_adjoint(model, placed, at.body, attachment_position(placed, at), position_bar,
                       turn_bar, placed_bar);
    vec3_add_to(at_bar.pos, mat3_apply_transposed(placed->poses[at.body].rotation, position_bar));
    if (!at.quat) return;
    const vec3 local_bar = mat3_apply_transposed(attachment_rotation(placed, at), turn_bar);
    quat_add_to(at_bar.quat, quat_turn_adjoint(wide_load(at.quat), local_bar));
}

#endif
