#include "adjoint/fem/contact.h"

#include "adjoint/geometry/distance.h"
#include "adjoint/math/ramp.h"
#include "adjoint/math/spatial.h"

// Returns the point's cotangent.
static vec3 push_adjoint(const penalty_law *law, const obstacle *target, vec3 point,
                         const penalty_push *push, double force_bar, vec3 normal_bar,
                         const penalty_bar *bar)
{
    if (push->depth == 0) return VEC3_ZERO;
    const double width = target->softness;
    const double reached = soft_ramp_slope(push->depth, width);
    *bar->stiffness += force_bar * soft_ramp(push->depth, width);
    bar->target->softness -= force_bar * law->stiffness * reached * reached / 2;
    return distance_find_adjoint(&target->collider, point, &push->found, -force_bar * push->slope,
                                 normal_bar, &bar->target->shape, bar->target->field);
}

vec3 penalty_gradient_adjoint(const penalty_law *law, const obstacle *target, const carrier *owner,
                              vec3 position, const vertex_touch *touch, vec3 gradient_bar,
                              const penalty_bar *bar)
{
    const vec3 lagged = touch->start.found.normal, t = touch->tangent;
    const double along = vec3_dot(gradient_bar, t), grip_bar = touch->drag * along;
    const vec3 tangent_bar = touch->grip * (touch->drag * gradient_bar + touch->bend * along * t);
    const vec3 lagged_bar =
        -vec3_dot(touch->slip, lagged) * tangent_bar - vec3_dot(tangent_bar, lagged) * touch->slip;
    bar->target->is_touched = true;
    bar->target->friction += grip_bar * touch->start.force;
    const vec3 end_bar = push_adjoint(law, target, position + touch->slip, &touch->end,
                                      -vec3_dot(gradient_bar, touch->end.found.normal),
                                      -touch->end.force * gradient_bar, bar);
    *bar->position += end_bar + push_adjoint(law, target, position, &touch->start,
                                             grip_bar * target->friction, lagged_bar, bar);

    const vec3 slip_bar = end_bar + vec3_reject(tangent_bar, lagged);
    const vec3 arm_bar = spatial_velocity_at_adjoint(owner->motion, touch->arm,
                                                     -law->substep * slip_bar, &bar->owner->motion);
    penalty_arm_adjoint(arm_bar, bar);
    return slip_bar;
}

mat3 penalty_curvature(const obstacle *target, vec3 position, const vertex_touch *touch,
                       height_field_bar unused)
{
    vec3 columns[3] = {0};
    shape unused_shape = {0};
    for (int axis = 0; touch->end.depth > 0 && axis < 3; axis++)
        columns[axis] =
            distance_find_adjoint(&target->collider, position + touch->slip, &touch->end.found, 0,
                                  -touch->end.force / 2 * vec3_unit(axis), &unused_shape, unused);
    const mat3 half = {columns[0], columns[1], columns[2]};
    return mat3_add(half, mat3_transpose(half));
}
