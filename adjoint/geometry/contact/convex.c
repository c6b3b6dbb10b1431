#include "adjoint/geometry/contact/convex.h"

static vec3 convex_vertex_local_adjoint(const collider *c, int id, vec3 direction, vec3 local_bar,
                                        collider_bar *c_bar)
{
    const vec3 size = c->shape.size;
    vec3 *size_bar = &c_bar->shape.size;
    switch (c->type) {
    case SHAPE_BOX: *size_bar += local_bar * octant_signs(id); break;
    case SHAPE_MESH:
        *size_bar += local_bar * c->hull->vertices[id];
        if (c_bar->vertices) c_bar->vertices[id] += size * local_bar;
        break;
    case SHAPE_CAPSULE: (*size_bar)[1] += id ? local_bar[2] : -local_bar[2]; break;
    case SHAPE_CYLINDER: {
        const vec3 radial = rim_radial(id, direction), flat = vec3_make(1, 1, 0);
        *size_bar += vec3_make(vec3_dot(local_bar, radial), (id % 2 ? 1 : -1) * local_bar[2], 0);
        if (id >= 2 || vec3_norm(flat * direction) < TINY) break;
        return normalize_adjoint(flat * direction, size[0] * flat * local_bar);
    }
    case SHAPE_ELLIPSOID: {
        const vec3 scaled_bar = normalize_adjoint(size * direction, size * local_bar);
        *size_bar += scaled_bar * direction + local_bar * vec3_normalize(size * direction);
        return scaled_bar * size;
    }
    default: break;
    }
    return VEC3_ZERO;
}

vec3 convex_vertex_adjoint(const collider *c, int id, vec3 direction, vec3 vertex_bar,
                           collider_bar *c_bar)
{
    const mat3 axes = c->shape.axes;
    const vec3 own = mat3_apply_transposed(axes, direction);
    c_bar->shape.position += vertex_bar;
    const vec3 local_bar =
        mat3_apply_adjoint(axes, convex_vertex_local(c, id, own), vertex_bar, &c_bar->shape.axes);
    const vec3 own_bar = convex_vertex_local_adjoint(c, id, own, local_bar, c_bar);
    if (!convex_is_curved(c)) return VEC3_ZERO;
    return mat3_apply_transposed_adjoint(axes, direction, own_bar, &c_bar->shape.axes);
}
