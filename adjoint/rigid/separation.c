#include "adjoint/rigid/separation.h"

#include "adjoint/rigid/collision.h"

void separation_adjoint(const rigid_system *system, const kinematics *placed,
                        const found_separation *found, separation value_bar,
                        const kinematics_bar *placed_bar, const rigid_system_bar *system_bar)
{
    if (!found->is_within) return;
    const vec3 half_bar = value_bar.to - value_bar.from;
    const vec3 normal_bar = value_bar.normal + found->value.distance / 2 * half_bar;
    const touch point_bar = {.position = value_bar.from + value_bar.to,
                             .normal = found->is_swapped ? -normal_bar : normal_bar,
                             .distance =
                                 value_bar.distance + vec3_dot(half_bar, found->value.normal) / 2};
    geom_touch_adjoint(system, placed, found->geoms, &found->point, point_bar, VEC3_ZERO,
                       placed_bar, system_bar);
}
