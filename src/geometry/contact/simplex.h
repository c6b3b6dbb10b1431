// Simplices in the set of differences, first less second, of two convex cores. The cores' signed
// distance is that of the origin from this set.
#ifndef GEOMETRY_CONTACT_SIMPLEX_H
#define GEOMETRY_CONTACT_SIMPLEX_H

#include "src/geometry/contact/convex.h"

typedef struct {
    vec3 point; // the difference
    vec3 first; // the first core's vertex
    int ids[2];
} difference;

typedef struct {
    difference corners[4];
    double weights[4]; // of the corners in the point that is nearest to the origin
    int count;
} simplex;

// The farthest difference along a direction.
static inline difference difference_support(const collider *const sides[2], vec3 direction)
{
    difference d;
    d.first = convex_support(sides[0], direction, &d.ids[0]);
    d.point = d.first - convex_support(sides[1], -direction, &d.ids[1]);
    return d;
}

// The weights of the origin's projection on a triangle's plane, times the square of `normal`, which
// is (b - a) x (c - a).
static inline wide triangle_weights(vec3 a, vec3 b, vec3 c, vec3 normal)
{
    return wide_sums(normal * vec3_cross(b, c - b), normal * vec3_cross(c, a - c),
                     normal * vec3_cross(a, b - a), VEC3_ZERO);
}

// Keeps the face that is nearest to the origin, and returns its nearest point. All four corners
// stay if the origin is inside them.
vec3 simplex_reduce(simplex *s);

// The expanding polytope algorithm. From a simplex that holds the origin, finds the nearest part
// of the set's surface, to within `tolerance`. Returns its depth, and its outward normal.
double simplex_expand(const collider *const sides[2], double tolerance, simplex *s, vec3 *normal);

#endif
