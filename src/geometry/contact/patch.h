// The flat part of a convex shape that faces a direction: a polygon or a straight line.
#ifndef GEOMETRY_CONTACT_PATCH_H
#define GEOMETRY_CONTACT_PATCH_H

#include "src/base/arena.h"
#include "src/geometry/contact/feature.h"

// [m] Points that are nearer than this count as one, and a face holds what overhangs it by less.
// So faces that are flush, as in a stack, keep the same points under small motions.
#define PATCH_SLOP 3.1e-5

typedef struct {
    int count; // of corners: none, two for a line, or more
    int *ids;
    vec3 *points;
    // Of a polygon alone:
    vec3 normal;   // outward
    feature plane; // three corners that are well apart
    double turn;   // 1 if the corners run anticlockwise about the normal, otherwise -1
    double tilt;   // 1 - cos of the angle between the normal and the direction
    double span;   // the square of a length across it
} patch;

// `near` is the shape's farthest feature along the unit direction. A cylinder's cap is an octagon.
// Returns false if there is no memory.
bool patch_find(const collider *c, vec3 direction, const feature *near, arena *scratch, patch *p);

// Completes a polygon from its corners. One with no area is left with none.
void patch_measure(const collider *c, vec3 direction, patch *p);

// Whether a point lies over a polygon, or over a cylinder's round cap, or within `slop` of that.
bool patch_holds(const collider *c, const patch *p, vec3 point, double slop);

#endif
