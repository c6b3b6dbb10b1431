#include "src/fem/contact.h"

static penalty_push push_at(const penalty_law *law, const obstacle *target, vec3 point)
{
    penalty_push push;
    if (!distance_find(&target->collider, point, law->margin, &push.found))
        return (penalty_push){0};
    const double depth = law->margin - push.found.distance, width = target->softness;
    if (!(depth > 0)) return (penalty_push){0};
    push.depth = depth;
    push.slope = depth < width ? law->stiffness * depth / width : law->stiffness;
    push.force = push.slope * (depth - smaller(depth, width) / 2);
    return push;
}

bool penalty_find(const penalty_law *law, const obstacle *target, const carrier *owner,
                  vec3 position, vec3 step, vertex_touch *touch)
{
    touch->arm = position - owner->center;
    touch->slip = step - law->substep * spatial_velocity_at(owner->motion, touch->arm);
    touch->start = push_at(law, target, position);
    touch->end = push_at(law, target, position + touch->slip);
    if (touch->start.depth == 0 && touch->end.depth == 0) return false;
    touch->grip = target->friction * touch->start.force;
    touch->tangent = vec3_reject(touch->slip, touch->start.found.normal);
    const double y = touch->distance = vec3_norm(touch->tangent), e = law->stiction;
    touch->drag = y < e ? (2 - y / e) / e : 1 / y;
    touch->bend = y < TINY * e ? 0 : -1 / (y * larger(y, e) * larger(y, e));
    return true;
}

double penalty_potential(const penalty_law *law, const obstacle *target, const vertex_touch *touch)
{
    const double d = touch->end.depth, w = target->softness;
    const double y = touch->distance, e = law->stiction;
    const double normal =
        d < w ? touch->end.force * d / 3 : law->stiffness * (d * (d - w) / 2 + w * w / 6);
    return normal + touch->grip * (y < e ? y * y * (1 - y / (3 * e)) / e : y - e / 3);
}

mat3 penalty_hessian(const vertex_touch *touch)
{
    const vec3 n = touch->end.found.normal, lagged = touch->start.found.normal, t = touch->tangent;
    const mat3 across = mat3_scale_add(-1, mat3_outer(lagged, lagged), MAT3_IDENTITY);
    const mat3 friction =
        mat3_scale_add(touch->bend, mat3_outer(t, t), mat3_scale(touch->drag, across));
    return mat3_scale_add(touch->grip, friction, mat3_outer(touch->end.slope * n, n));
}
