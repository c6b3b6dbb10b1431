#include "adjoint/geometry/distance.h"

#include "adjoint/geometry/distance_solid.h"
#include "adjoint/geometry/triangle.h"
#include "adjoint/math/mat3.h"
#include "src/geometry/distance_ellipsoid.h"
#include "src/geometry/distance_terrain.h"
#include "src/geometry/triangle_tree.h"

// One query in the shape's own axes. Each call below returns the point's cotangent.
typedef struct {
    vec3 point, normal, normal_bar;
    double distance_bar;
    int triangle;
} local_query;

static vec3 round_adjoint(const collider *target, const local_query *q, vec3 *size_bar)
{
    const vec3 apart = round_offset(target, q->point);
    const double length = vec3_norm(apart);
    (*size_bar)[0] -= q->distance_bar;
    vec3 point_bar = q->distance_bar * q->normal;
    if (length >= TINY) point_bar += vec3_reject(q->normal_bar, q->normal) / length;
    if (target->type == SHAPE_SPHERE) return point_bar;
    if (apart[2] == 0) point_bar[2] = 0;
    (*size_bar)[1] -= apart[2] > 0 ? point_bar[2] : -point_bar[2];
    return point_bar;
}

// dg = (dp - g dt - 2 e g de) / (t + e^2), with the dt that keeps |e g| at 1.
static vec3 ellipsoid_adjoint(vec3 size, const local_query *q, vec3 *size_bar)
{
    const ellipsoid_foot foot = ellipsoid_closest(size, q->point);
    const vec3 e = foot.radii, g = foot.gradient;
    const vec3 moved_bar = q->distance_bar * q->normal;
    *size_bar -= moved_bar * e * g;
    if (foot.is_medial) return moved_bar;
    const vec3 direct_bar = normalize_adjoint(g, q->normal_bar) * foot.inverses;
    const vec3 slopes = e * e * g * foot.inverses;
    const double root_bar = -vec3_dot(direct_bar, g) / vec3_dot(slopes, g);
    const vec3 turned_bar = direct_bar + root_bar * slopes;
    *size_bar += e * g * (root_bar * g - 2 * turned_bar);
    return moved_bar + turned_bar;
}

static vec3 solid_adjoint(shape_type type, vec3 size, const local_query *q, vec3 *size_bar)
{
    const solid_distance d = solid_distance_at(type, size, q->point);
    return solid_distance_adjoint(type, &d, q->distance_bar, q->normal_bar, size_bar);
}

static vec3 signed_triangle_adjoint(const triangle *t, const local_query *q, triangle *t_bar)
{
    const triangle_foot foot = triangle_closest(t, q->point);
    const double sign = vec3_dot(foot.direction, q->normal) > 0 ? 1 : -1;
    return triangle_closest_adjoint(t, &foot, sign * q->distance_bar, sign * q->normal_bar, t_bar);
}

static vec3 mesh_adjoint(const collider *target, const local_query *q, vec3 *size_bar)
{
    const triangle own = tree_triangle(target->solid->tree, q->triangle, vec3_make(1, 1, 1));
    const triangle t = tree_triangle(target->solid->tree, q->triangle, target->shape.size);
    triangle t_bar = {0};
    const vec3 point_bar = signed_triangle_adjoint(&t, q, &t_bar);
    for (int k = 0; k < 3; k++) *size_bar += t_bar.corners[k] * own.corners[k];
    return point_bar;
}

static vec3 terrain_adjoint(const height_field *field, local_query q, height_field_bar field_bar)
{
    if (q.triangle < 0) {
        vec3 box_bar = VEC3_ZERO;
        const vec3 box = terrain_walls(field, &q.point);
        const vec3 point_bar = solid_adjoint(SHAPE_BOX, box, &q, &box_bar);
        vec3_add_to(field_bar.size, box_bar * vec3_make(1, 1, 0));
        field_bar.size[3] += point_bar[2];
        return point_bar;
    }
    const triangle t = terrain_triangle(field, q.triangle);
    triangle t_bar = {0};
    const vec3 point_bar = signed_triangle_adjoint(&t, &q, &t_bar);
    int nodes[3];
    height_field_triangle(field, q.triangle, nodes);
    for (int k = 0; k < 3; k++)
        height_field_vertex_adjoint(field, nodes[k], t_bar.corners[k], field_bar);
    return point_bar;
}

static vec3 local_adjoint(const collider *target, const local_query *q, vec3 *size_bar,
                          height_field_bar field_bar)
{
    switch (target->type) {
    case SHAPE_PLANE: return q->distance_bar * q->normal;
    case SHAPE_HEIGHT_FIELD: return terrain_adjoint(target->field, *q, field_bar);
    case SHAPE_SPHERE:
    case SHAPE_CAPSULE: return round_adjoint(target, q, size_bar);
    case SHAPE_ELLIPSOID: return ellipsoid_adjoint(target->shape.size, q, size_bar);
    case SHAPE_MESH: return mesh_adjoint(target, q, size_bar);
    default: return solid_adjoint(target->type, target->shape.size, q, size_bar);
    }
}

vec3 distance_find_adjoint(const collider *target, vec3 point, const surface_distance *found,
                           double distance_bar, vec3 normal_bar, shape *shape_bar,
                           height_field_bar field_bar)
{
    const mat3 axes = target->shape.axes;
    const vec3 apart = point - target->shape.position;
    const vec3 normal = mat3_apply_transposed(axes, found->normal);
    const local_query q = {mat3_apply_transposed(axes, apart), normal,
                           mat3_apply_adjoint(axes, normal, normal_bar, &shape_bar->axes),
                           distance_bar, found->triangle};
    const vec3 local_bar = local_adjoint(target, &q, &shape_bar->size, field_bar);
    const vec3 apart_bar = mat3_apply_transposed_adjoint(axes, apart, local_bar, &shape_bar->axes);
    shape_bar->position -= apart_bar;
    return apart_bar;
}
