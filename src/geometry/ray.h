// Where a ray first meets a shape's surface, from outside or from inside.
#ifndef GEOMETRY_RAY_H
#define GEOMETRY_RAY_H

#include "src/geometry/collider.h"

// The same struct holds the cotangents.
typedef struct {
    vec3 origin, direction; // distances count in the direction's length
} ray;

// A smooth part of a surface, in the shape's frame, with e from ray_extent().
typedef enum {
    PATCH_SIDE,    // sign p[index] = e[index]
    PATCH_ROUND,   // the ellipsoid with radii e, at `sign` half lengths along z
    PATCH_TUBE,    // the same, without its z term
    PATCH_FACE,    // of a hull
    PATCH_TRIANGLE // of a height field
} patch_kind;

typedef struct {
    patch_kind kind;
    int index, sign;
} patch;

typedef struct {
    double distance;
    vec3 normal; // outward, in the world
    patch patch;
} ray_hit;

// Replaces `hit`, and returns true, if the ray meets the shape before `hit->distance`. A plane is
// met from above alone, and ends at its first two sizes where those are positive.
bool ray_cast(const collider *target, ray world, ray_hit *hit);

// Whether the ray passes through the ball before `distance`.
static inline bool ray_meets_ball(ray r, double distance, vec3 center, double radius)
{
    const vec3 offset = center - r.origin;
    const double along = vec3_dot(offset, r.direction) / vec3_dot(r.direction, r.direction);
    const vec3 across = offset - clamp(along, 0, distance) * r.direction;
    return vec3_dot(across, across) <= radius * radius;
}

// For the bounded primitives.
bool shape_contains(shape_type type, const shape *s, vec3 point);

static inline ray ray_in_frame(const shape *s, ray world)
{
    return (ray){mat3_apply_transposed(s->axes, world.origin - s->position),
                 mat3_apply_transposed(s->axes, world.direction)};
}

// The last lane is 1, so that it can divide.
wide ray_extent(const collider *target);

static inline vec3 patch_center(const collider *target, patch where)
{
    return vec3_make(0, 0, where.kind == PATCH_ROUND ? where.sign * target->shape.size[1] : 0);
}

// One over a round patch's or a tube's radii; zero along the tube.
static inline vec3 patch_curvatures(const collider *target, patch where)
{
    const wide e = ray_extent(target);
    return vec3_make(1 / e[0], 1 / e[1], where.kind == PATCH_TUBE ? 0 : 1 / e[2]);
}

// An outward normal of any length at a point of the patch, all in the shape's frame.
vec3 patch_gradient(const collider *target, patch where, vec3 point);

#endif
