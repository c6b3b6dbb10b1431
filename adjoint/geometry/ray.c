// A patch is g(p) = 0, with the gradient G. The hit stays on it, so the distance t changes by
// -dg / (G . direction), where dg is the change of g at fixed t.
#include "adjoint/geometry/ray.h"

#include "adjoint/math/mat3.h"

static void extent_adjoint(const collider *target, vec3 e_bar, vec3 *size_bar,
                           height_field_bar field_bar)
{
    switch (target->type) {
    case SHAPE_PLANE: break;
    case SHAPE_HEIGHT_FIELD:
        field_bar.size[0] += e_bar[0];
        field_bar.size[1] += e_bar[1];
        field_bar.size[3] += e_bar[2];
        break;
    case SHAPE_SPHERE:
    case SHAPE_CAPSULE: (*size_bar)[0] += wide_sum(e_bar); break;
    case SHAPE_CYLINDER: *size_bar += vec3_make(e_bar[0] + e_bar[1], e_bar[2], 0); break;
    default: *size_bar += e_bar;
    }
}

// g = G . (p - a) with G = (b - a) x (c - a).
static void triangle_adjoint(const height_field *field, int triangle, vec3 point, vec3 gradient,
                             double g_bar, vec3 gradient_bar, height_field_bar field_bar)
{
    int nodes[3];
    height_field_triangle(field, triangle, nodes);
    const vec3 a = height_field_vertex(field, nodes[0]);
    vec3 b_bar = VEC3_ZERO, c_bar = VEC3_ZERO;
    vec3_cross_adjoint(height_field_vertex(field, nodes[1]) - a,
                       height_field_vertex(field, nodes[2]) - a, gradient_bar + g_bar * (point - a),
                       &b_bar, &c_bar);
    height_field_vertex_adjoint(field, nodes[0], -g_bar * gradient - b_bar - c_bar, field_bar);
    height_field_vertex_adjoint(field, nodes[1], b_bar, field_bar);
    height_field_vertex_adjoint(field, nodes[2], c_bar, field_bar);
}

// The cotangent of the extent, for the patches that depend on it.
static vec3 patch_extent_adjoint(const collider *target, patch where, vec3 point, vec3 gradient,
                                 double g_bar, vec3 gradient_bar)
{
    if (where.kind == PATCH_SIDE) return -g_bar * vec3_unit(where.index);
    if (where.kind == PATCH_FACE) // g = normal . p / e - constant
        return -gradient * (g_bar * point + gradient_bar) / ray_extent(target);
    // g = (|(p - center) / e|^2 - 1) / 2
    return -gradient * (g_bar * (point - patch_center(target, where)) + 2 * gradient_bar) *
           patch_curvatures(target, where);
}

void ray_cast_adjoint(const collider *target, ray world, const ray_hit *hit, const ray_hit *hit_bar,
                      ray *world_bar, shape *shape_bar, height_field_bar field_bar)
{
    const shape *s = &target->shape;
    const patch where = hit->patch;
    const ray local = ray_in_frame(s, world);
    const vec3 point = wide_scale_add(hit->distance, local.direction, local.origin);
    const vec3 gradient = patch_gradient(target, where, point);

    const vec3 gradient_bar =
        normalize_adjoint(gradient, mat3_apply_adjoint(s->axes, vec3_normalize(gradient),
                                                       hit_bar->normal, &shape_bar->axes));
    vec3 point_bar = VEC3_ZERO;
    if (where.kind == PATCH_ROUND || where.kind == PATCH_TUBE) {
        const vec3 curvatures = patch_curvatures(target, where);
        point_bar = curvatures * curvatures * gradient_bar;
    }
    const double g_bar = -(hit_bar->distance + vec3_dot(point_bar, local.direction)) /
                         vec3_dot(gradient, local.direction);
    point_bar += g_bar * gradient;

    if (where.kind == PATCH_ROUND) shape_bar->size[1] -= where.sign * point_bar[2];
    if (where.kind == PATCH_TRIANGLE)
        triangle_adjoint(target->field, where.index, point, gradient, g_bar, gradient_bar,
                         field_bar);
    else
        extent_adjoint(target,
                       patch_extent_adjoint(target, where, point, gradient, g_bar, gradient_bar),
                       &shape_bar->size, field_bar);

    const vec3 origin_bar = mat3_apply_transposed_adjoint(s->axes, world.origin - s->position,
                                                          point_bar, &shape_bar->axes);
    world_bar->origin += origin_bar;
    shape_bar->position -= origin_bar;
    world_bar->direction += mat3_apply_transposed_adjoint(
        s->axes, world.direction, hit->distance * point_bar, &shape_bar->axes);
}
