#ifndef ADJOINT_MPM_WALLS_H
#define ADJOINT_MPM_WALLS_H

#include "src/mpm/walls.h"

// Both return the velocity's cotangent, and add to those of the walls' frictions.
static inline vec3 wall_apply_adjoint(const wall_set *walls, int wall, vec3 velocity,
                                      vec3 result_bar, double *friction_bar)
{
    if (wall < 0 || walls->types[wall] == WALL_OPEN) return result_bar;
    if (walls->types[wall] == WALL_STICKY) return VEC3_ZERO;
    const double approach = wall_approach(wall, velocity);
    if (!(approach > 0)) return result_bar;
    const vec3 across = vec3_unit(wall / 2), sliding = velocity * (1 - across);
    result_bar *= 1 - across;
    if (walls->types[wall] != WALL_FRICTION) return result_bar;
    const double friction = wall_friction(walls, wall), braking = friction * approach,
                 speed = vec3_norm(sliding);
    if (speed <= braking) return braking == 0 ? result_bar : VEC3_ZERO;

    const vec3 direction = sliding / speed;
    const double braking_bar = -vec3_dot(result_bar, direction);
    friction_bar[wall] += braking_bar * approach;
    return result_bar - braking / speed * vec3_reject(result_bar, direction) +
           (wall % 2 ? 1 : -1) * friction * braking_bar * across;
}

static inline vec3 walls_apply_adjoint(const wall_set *walls, four_ints node, vec3 velocity,
                                       vec3 result_bar, double *friction_bar)
{
    vec3 before[3] = {velocity};
    for (int axis = 1; axis < 3; axis++)
        before[axis] = wall_apply(walls, wall_at(walls, node, axis - 1), before[axis - 1]);
    for (int axis = 2; axis >= 0; axis--)
        result_bar = wall_apply_adjoint(walls, wall_at(walls, node, axis), before[axis], result_bar,
                                        friction_bar);
    return result_bar;
}

#endif
