// An order of points in which those that are near in the list are near in the plane.
#ifndef GEOMETRY_MESHING_PLANAR_CURVE_H
#define GEOMETRY_MESHING_PLANAR_CURVE_H

#include "src/base/arena.h"
#include "src/geometry/meshing/planar/segment.h"

// The points' indices along a Hilbert curve. NULL if there is no memory.
int *curve_order(const vec2 *points, int count, arena *memory);

#endif
