// Seeded polygons, and a check of their triangles that shares no code with the mesher.
#ifndef TESTS_GEOMETRY_TILINGS_H
#define TESTS_GEOMETRY_TILINGS_H

#include "src/geometry/meshing/polygon.h"

// In the plane xy, about 2 across, with concave pockets and one to four holes. Even seeds give a
// swirled star, and odd ones a tour through random points, which has sharp corners and thin necks.
polygon seeded_polygon(int seed, arena *memory);

// Fails unless the triangles cover the polygon once, and nothing else.
void assert_tiles(const polygon *shape, const cell_mesh *mesh, arena *scratch);

// [degrees]
double least_angle(const cell_mesh *mesh, int cell);

// Whether the triangle lies in a corner that is sharper than 30 degrees, which no mesh can fill
// with wider angles: it has a vertex on each of the corner's edges, and none elsewhere.
bool is_in_sharp_corner(const polygon *shape, const cell_mesh *mesh, int cell);

#endif
