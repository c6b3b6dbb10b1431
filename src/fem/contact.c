#include "src/fem/contact.h"

#include "src/fem/stiction.h"
#include "src/math/ramp.h"

static penalty_push push_at(const penalty_law *law, const obstacle *target, vec3 point)
{
    penalty_push push;
    if (!distance_find(&target->collider, point, law->margin, &push.found))
        return (penalty_push){0};
    const double depth = law->margin - push.found.distance, width = target->softness;
    if (!(depth > 0)) return (penalty_push){0};
    push.depth = depth;
    push.slope = depth < width ? law->stiffness * depth / width : law->stiffness;
    push.force = law->stiffness * soft_ramp(depth, width);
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
    const slip_drag rub = slip_drag_at(y, e);
    touch->drag = rub.drag;
    touch->bend = y < TINY * e ? 0 : rub.easing / y / y;
    return true;
}

double penalty_potential(const penalty_law *law, const obstacle *target, const vertex_touch *touch)
{
    const double d = touch->end.depth, w = target->softness;
    const double normal =
        d < w ? touch->end.force * d / 3 : law->stiffness * (d * (d - w) / 2 + w * w / 6);
    return normal + touch->grip * slip_potential(touch->distance, law->stiction);
}

// [N/m] of the chord from the present push to the expected one.
static double push_slope(const penalty_law *law, double width, const penalty_push *now,
                         double expected)
{
    if (expected == now->force || now->depth == 0) return now->slope;
    const double give = expected / law->stiffness;
    const double depth = 2 * give < width ? sqrt(2 * width * give) : give + width / 2;
    const double low = smaller(depth, now->depth), high = larger(depth, now->depth);
    if (low >= width) return law->stiffness;
    if (high <= width) return law->stiffness * (low + high) / (2 * width);
    return law->stiffness * (1 - (width - low) * (width - low) / (2 * width * (high - low)));
}

mat3 penalty_hessian(const penalty_law *law, const obstacle *target, const vertex_touch *touch,
                     expected_forces expected)
{
    const vec3 n = touch->end.found.normal, lagged = touch->start.found.normal;
    const vec3 half = touch->bend / (2 * touch->drag) * touch->tangent;
    const mat3 across = mat3_scale_add(-1, mat3_outer(lagged, lagged), MAT3_IDENTITY);
    const mat3 along = mat3_add(mat3_outer(expected.share, half), mat3_outer(half, expected.share));
    const double slope = push_slope(law, target->softness, &touch->end, expected.push);
    return mat3_scale_add(touch->grip, mat3_scale_add(touch->drag, across, along),
                          mat3_outer(slope * n, n));
}

expected_forces forces_after(const penalty_law *law, const obstacle *target,
                             const vertex_touch *touch, expected_forces expected, vec3 change)
{
    const vec3 slide = vec3_reject(change, touch->start.found.normal);
    const vec3 share = touch->drag * (touch->tangent + slide) +
                       touch->bend / touch->drag * vec3_dot(touch->tangent, slide) * expected.share;
    const double slope = push_slope(law, target->softness, &touch->end, expected.push);
    return (expected_forces){
        share / larger(1, vec3_norm(share)),
        larger(0, touch->end.force - slope * vec3_dot(change, touch->end.found.normal))};
}

mat3 penalty_curvature_estimate(const obstacle *target, vec3 position, const vertex_touch *touch,
                                double edge)
{
    const double apart = 1e-6 * edge, crease = 1e-3;
    const vec3 n = touch->end.found.normal;
    mat3 half = {0};
    if (touch->end.depth == 0 || target->collider.type == SHAPE_PLANE) return half;
    vec3 side = vec3_normalize(vec3_cross(n, vec3_unit(fabs(n[0]) > 0.7)));
    for (int k = 0; k < 2; k++, side = vec3_cross(n, side)) {
        surface_distance beside;
        (void)distance_find(&target->collider, position + touch->slip + apart * side, INFINITY,
                            &beside);
        const vec3 turn = beside.normal - n;
        if (vec3_norm(turn) < crease)
            half = mat3_scale_add(-touch->end.force / (2 * apart), mat3_outer(turn, side), half);
    }
    return mat3_add(half, mat3_transpose(half));
}
