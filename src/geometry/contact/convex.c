#include "src/geometry/contact/convex.h"

vec3 rim_radial(int id, vec3 direction)
{
    if (id >= 2) {
        const int step = id / 2 - 1;
        const double angle = 2 * PI / RIM_STEPS * step;
        return vec3_make(cos(angle), sin(angle), 0);
    }
    const vec3 flat = vec3_make(direction[0], direction[1], 0);
    const double slope = vec3_norm(flat);
    return slope < TINY ? vec3_unit(0) : flat / slope;
}

mat3 convex_curvature(const collider *c, int id, vec3 direction, vec3 lean)
{
    if (!convex_is_curved(c) || id >= 2) return (mat3){0};
    const mat3 axes = c->shape.axes;
    const vec3 size = c->shape.size, local = mat3_apply_transposed(axes, direction);
    if (c->type == SHAPE_ELLIPSOID) {
        // (S^2 - p p^T) / |S d|, for the point p = S^2 d / |S d|
        const vec3 point = convex_vertex_local(c, id, local);
        const mat3 bend = mat3_add(mat3_diagonal(size * size), mat3_outer(-point, point));
        return mat3_rotate(axes, mat3_scale(1 / vec3_norm(size * local), bend));
    }
    // radius t t^T / slope, for the rim's tangent t
    const double slope = sqrt(local[0] * local[0] + local[1] * local[1]);
    if (slope < TINY) return (mat3){0};
    const vec3 radial = mat3_apply(axes, rim_radial(id, mat3_apply_transposed(axes, lean)));
    const vec3 tangent = vec3_cross(axes.z, radial);
    return mat3_outer(size[0] / slope * tangent, tangent);
}
