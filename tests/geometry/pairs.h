// Any two shapes, meshes and a height field among them, as numbers to differentiate by.
#ifndef TESTS_GEOMETRY_PAIRS_H
#define TESTS_GEOMETRY_PAIRS_H

#include "src/geometry/contact/collide.h"
#include "tests/geometry/shapes.h"
#include "tests/support/differences.h"

// After the two shapes come a height field's size and elevations.
enum {
    FIELD_SIDE = 4,
    FIELD_SIZE = PAIR_LENGTH,
    ELEVATIONS = FIELD_SIZE + 4,
    TERRAIN_PAIR_LENGTH = ELEVATIONS + FIELD_SIDE * FIELD_SIDE
};

typedef struct {
    shape_type types[2];
    const hull *hulls[2];
    double reach;
    bool is_nearest; // the signed distance's one point, and not the contact's
    arena *scratch;
    double x[TERRAIN_PAIR_LENGTH];
} shape_pair;

collider pair_side(const shape_pair *pair, int side);

// Valid until the next call with that arena.
touch_list pair_touches(const shape_pair *pair);

// How far a convex side reaches along a unit direction, and how far a point is outside it.
double side_extent(const collider *c, vec3 direction);
double side_depth(const collider *c, vec3 point);

// Of distances, points and normals, by poses and sizes.
void assert_pair_derivatives(const shape_pair *pair, int number);

// The points, and their derivatives.
void assert_pair_is_finite(const shape_pair *pair);

void draw_shape(random_stream *stream, double spread, double *x);

// The cube of half side 1, and the hull of random points on the unit sphere.
hull cube_hull(arena *memory);
hull rock_hull(random_stream *stream, int count, arena *memory);

#endif
