// The point of a triangle that is closest to a given one.
#ifndef GEOMETRY_TRIANGLE_H
#define GEOMETRY_TRIANGLE_H

#include "src/math/vec3.h"

// The same struct holds the cotangents.
typedef struct {
    vec3 corners[3];
} triangle;

// Edge k runs from corner k to the next.
enum { FIRST_CORNER = 0, FIRST_EDGE = 3, WHOLE_FACE = 6, TRIANGLE_PART_COUNT };

typedef struct triangle_foot {
    int part;       // a corner, an edge or the face
    vec3 weights;   // of the corners in the closest point
    vec3 direction; // from there to the point, of unit length even where the two are the same
    double distance;
} triangle_foot;

// Twice the area, along the side from which the corners run anticlockwise.
static inline vec3 triangle_area(const triangle *t)
{
    return vec3_cross(t->corners[1] - t->corners[0], t->corners[2] - t->corners[0]);
}

static inline vec3 triangle_center(const triangle *t)
{
    return (t->corners[0] + t->corners[1] + t->corners[2]) / 3;
}

// Its least height over its longest edge.
double triangle_slimness(const triangle *t);

// The triangle must have an area.
triangle_foot triangle_closest(const triangle *t, vec3 point);

#endif
