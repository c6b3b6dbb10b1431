// Evening out points, as soft balls that push each other apart.
#ifndef GEOMETRY_RELAX_H
#define GEOMETRY_RELAX_H

#include "src/base/arena.h"
#include "src/geometry/region.h"

// Both give false if there is no memory, and keep nothing in the arena.

// The points of a cube that repeats through space, with one point for each unit of volume. Its
// `side` is 6 or more. They may end a little outside it.
bool relax_tile(vec3 *points, int count, double side, arena *scratch);

// Those near the surface of a region, which is half a spacing [m] from the outermost in the end.
// The points have three numbers each, and stay in the region.
bool relax_surface(region whole, double spacing, double *points, int count, arena *scratch);

#endif
