// The signed distance from a point to a shape's surface, and its gradient, the normal.
//
// Both are exact. The normal is continuous but on the medial axis, where two parts of the surface
// are equally near; there one of them is taken.
#ifndef GEOMETRY_DISTANCE_H
#define GEOMETRY_DISTANCE_H

#include "src/geometry/collider.h"

typedef struct {
    double distance; // [m] negative inside
    vec3 normal;     // outward and of unit length, in the world
    int triangle;    // the closest one of a mesh or a height field, for the adjoint; or -1
} surface_distance;

// Returns whether the distance is at most `reach` [m], which may be infinite but not negative.
// `found` is complete only then; otherwise it has some distance above `reach`, and no normal.
// A mesh needs the collider's `solid`, whose points are scaled by the size, and not its hull.
bool distance_find(const collider *target, vec3 point, double reach, surface_distance *found);

// False only if all of a box along the world's axes is farther than `reach` [m] outside the shape.
// It costs at most one distance.
bool distance_may_reach(const collider *target, vec3 lower, vec3 upper, double reach);

// To a point in its axes from a sphere's centre, or from the nearest place of a capsule's segment.
static inline vec3 round_offset(const collider *target, vec3 point)
{
    const double half_length = target->type == SHAPE_CAPSULE ? target->shape.size[1] : 0;
    return point - vec3_make(0, 0, clamp(point[2], -half_length, half_length));
}

#endif
