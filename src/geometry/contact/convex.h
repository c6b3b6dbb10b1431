// Convex shapes as numbered vertices. A shape is its core, rounded by a radius.
//
//   sphere, ellipsoid  0: the centre; the ellipsoid's farthest point along a direction
//   capsule            0 and 1: the lower and upper end of its axis
//   cylinder           0 and 1: each rim's farthest point along a direction; then fixed rim points
//   box                its corners, by octant
//   mesh               its hull's vertices
//   plane              0, 1 and 2: its position, and that plus its x and its y axis
#ifndef GEOMETRY_CONTACT_CONVEX_H
#define GEOMETRY_CONTACT_CONVEX_H

#include "src/geometry/collider.h"

enum { RIM_STEPS = 1024 };

static inline int rim_vertex(int step, int is_upper)
{
    return 2 * (step + 1) + is_upper;
}

static inline double convex_radius(const collider *c)
{
    return c->type == SHAPE_SPHERE || c->type == SHAPE_CAPSULE ? c->shape.size[0] : 0;
}

// Whether some vertex moves with the direction.
static inline bool convex_is_curved(const collider *c)
{
    return c->type == SHAPE_ELLIPSOID || c->type == SHAPE_CYLINDER;
}

// Whether it meets every other convex shape in one point.
static inline bool convex_is_smooth(const collider *c)
{
    return c->type == SHAPE_SPHERE || c->type == SHAPE_ELLIPSOID;
}

// The half lengths of the box about the position that holds the shape.
static inline vec3 convex_extent(const collider *c)
{
    const vec3 size = c->shape.size;
    switch (c->type) {
    case SHAPE_SPHERE: return vec3_make(size[0], size[0], size[0]);
    case SHAPE_CAPSULE: return vec3_make(size[0], size[0], size[0] + size[1]);
    case SHAPE_CYLINDER: return vec3_make(size[0], size[0], size[1]);
    case SHAPE_MESH: return wide_absolute(size) * c->hull->extent;
    default: return size;
    }
}

// The length that tolerances are shares of.
static inline double convex_pair_scale(const collider *const sides[2])
{
    return wide_sum(convex_extent(sides[0]) + convex_extent(sides[1]));
}

// From a cylinder's axis to a vertex, in its own axes, as is the direction.
vec3 rim_radial(int id, vec3 direction);

// These two work in the shape's own axes.
static inline int convex_farthest_local(const collider *c, vec3 direction)
{
    switch (c->type) {
    case SHAPE_BOX: return octant_of(direction);
    case SHAPE_MESH: return hull_farthest(c->hull, c->shape.size * direction);
    case SHAPE_CAPSULE:
    case SHAPE_CYLINDER: return direction[2] > 0;
    default: return 0;
    }
}

static inline vec3 convex_vertex_local(const collider *c, int id, vec3 direction)
{
    const vec3 size = c->shape.size;
    switch (c->type) {
    case SHAPE_BOX: return size * octant_signs(id);
    case SHAPE_MESH: return size * c->hull->vertices[id];
    case SHAPE_CAPSULE: return vec3_make(0, 0, id ? size[1] : -size[1]);
    case SHAPE_CYLINDER:
        return size[0] * rim_radial(id, direction) + vec3_make(0, 0, id % 2 ? size[1] : -size[1]);
    case SHAPE_ELLIPSOID: return size * vec3_normalize(size * direction);
    case SHAPE_PLANE: return vec3_unit(id - 1);
    default: return VEC3_ZERO;
    }
}

static inline vec3 convex_vertex(const collider *c, int id, vec3 direction)
{
    if (convex_is_curved(c)) direction = mat3_apply_transposed(c->shape.axes, direction);
    return c->shape.position + mat3_apply(c->shape.axes, convex_vertex_local(c, id, direction));
}

// The core's farthest point along a direction, and its number.
static inline vec3 convex_support(const collider *c, vec3 direction, int *id)
{
    const vec3 local = mat3_apply_transposed(c->shape.axes, direction);
    *id = convex_farthest_local(c, local);
    return c->shape.position + mat3_apply(c->shape.axes, convex_vertex_local(c, *id, local));
}

// The derivative of a vertex in the unit direction [m]: the radii of curvature, as a matrix. A
// rim's is taken at its farthest point along `lean`, which is the direction once a search is over.
mat3 convex_curvature(const collider *c, int id, vec3 direction, vec3 lean);

#endif
