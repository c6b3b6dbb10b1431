#include "src/geometry/distance.h"

#include "src/geometry/distance_ellipsoid.h"
#include "src/geometry/distance_terrain.h"
#include "src/geometry/triangle_tree.h"
#include "src/math/inlining.h"

// These work in the shape's own axes.

static const surface_distance out_of_reach = {INFINITY, {0}, -1};

static surface_distance round_distance(const collider *target, vec3 point, double reach)
{
    const double radius = target->shape.size[0];
    const vec3 apart = round_offset(target, point);
    const double square = vec3_dot(apart, apart);
    if (square > (radius + reach) * (radius + reach)) return out_of_reach;
    const double length = sqrt(square);
    return (surface_distance){length - radius, length < TINY ? vec3_unit(0) : apart / length, -1};
}

static surface_distance ellipsoid_distance(vec3 size, vec3 point, double reach)
{
    if (extent_square((extent){-size, size}, point) > reach * reach) return out_of_reach;
    const ellipsoid_foot foot = ellipsoid_closest(size, point);
    const double length = vec3_norm(foot.gradient);
    return (surface_distance){foot.multiplier * length, foot.gradient / length, -1};
}

static extent mesh_extent(const collider *target)
{
    const vec3 scale = target->shape.size, corner = scale * target->solid->lower;
    return extent_add((extent){corner, corner}, scale * target->solid->upper);
}

static surface_distance mesh_distance(const collider *target, vec3 point, double reach)
{
    const solid_mesh *mesh = target->solid;
    const vec3 scale = target->shape.size;
    if (extent_square(mesh_extent(target), point) > reach * reach) return out_of_reach;
    int closest = triangle_tree_closest(mesh->tree, scale, point, reach);
    if (closest < 0 && solid_mesh_contains(mesh, vec3_divide(point, scale)))
        closest = triangle_tree_closest(mesh->tree, scale, point, INFINITY);
    if (closest < 0) return out_of_reach;
    const triangle t = tree_triangle(mesh->tree, closest, scale);
    const triangle_foot foot = triangle_closest(&t, point);
    const double sign = solid_mesh_leads_out(mesh, scale, point, closest, &foot) ? 1 : -1;
    return (surface_distance){sign * foot.distance, sign * foot.direction, closest};
}

// Inlined, since a result that comes back through memory stalls the loads that follow.
INLINED surface_distance local_distance(const collider *target, vec3 point, double reach)
{
    const vec3 size = target->shape.size;
    switch (target->type) {
    case SHAPE_PLANE: return (surface_distance){point[2], vec3_unit(2), -1};
    case SHAPE_HEIGHT_FIELD: return terrain_distance(target->field, point, reach);
    case SHAPE_SPHERE:
    case SHAPE_CAPSULE: return round_distance(target, point, reach);
    case SHAPE_ELLIPSOID: return ellipsoid_distance(size, point, reach);
    case SHAPE_MESH: return mesh_distance(target, point, reach);
    case SHAPE_BOX:
        if (wide_any(wide_absolute(point) - size > reach)) return out_of_reach;
        break;
    default: break;
    }
    const solid_distance d = solid_distance_at(target->type, size, point);
    return (surface_distance){d.distance, mat3_apply(d.outward, d.weights), -1};
}

bool distance_find(const collider *target, vec3 point, double reach, surface_distance *found)
{
    const shape *s = &target->shape;
    const surface_distance local =
        local_distance(target, mat3_apply_transposed(s->axes, point - s->position), reach);
    found->distance = local.distance;
    found->triangle = local.triangle;
    found->normal = mat3_apply(s->axes, local.normal);
    return local.distance <= reach;
}

// Holds the shape, in its own axes.
static extent local_extent(const collider *target)
{
    const vec3 size = target->shape.size;
    vec3 half = size;
    switch (target->type) {
    case SHAPE_PLANE: return (extent){EXTENT_EMPTY.upper, vec3_make(INFINITY, INFINITY, 0)};
    case SHAPE_HEIGHT_FIELD:
        half = vec3_make(target->field->size[0], target->field->size[1], INFINITY);
        break;
    case SHAPE_SPHERE: half = vec3_make(size[0], size[0], size[0]); break;
    case SHAPE_CAPSULE: half = vec3_make(size[0], size[0], size[0] + size[1]); break;
    case SHAPE_CYLINDER: half = vec3_make(size[0], size[0], size[1]); break;
    case SHAPE_MESH: return mesh_extent(target);
    default: break;
    }
    return (extent){-half, half};
}

// How far a box along the world's axes, with these half sizes, reaches along a shape's.
static vec3 local_spread(mat3 axes, vec3 half)
{
    const mat3 sizes = {wide_absolute(axes.x), wide_absolute(axes.y), wide_absolute(axes.z)};
    return mat3_apply_transposed(sizes, half);
}

bool distance_may_reach(const collider *target, vec3 lower, vec3 upper, double reach)
{
    const mat3 axes = target->shape.axes;
    const vec3 center = mat3_apply_transposed(axes, (lower + upper) / 2 - target->shape.position);
    const vec3 half = (upper - lower) / 2, spread = local_spread(axes, half);
    const extent own = local_extent(target);
    if (extent_square((extent){own.lower - spread, own.upper + spread}, center) > reach * reach)
        return false;
    // No point is nearer than the centre by more than its distance from the centre.
    const double limit = reach + vec3_norm(half);
    return local_distance(target, center, limit).distance <= limit;
}
