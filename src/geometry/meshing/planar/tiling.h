// Triangles in the plane that know their neighbours.
#ifndef GEOMETRY_MESHING_PLANAR_TILING_H
#define GEOMETRY_MESHING_PLANAR_TILING_H

#include "src/base/arena.h"
#include "src/geometry/meshing/planar/segment.h"

// Triangle t has the sides 3t to 3t + 2, which go round it counter-clockwise.
typedef struct {
    int from; // a vertex
    int twin; // the same edge as a side of the neighbour, or -1 on the boundary
} tile_side;

typedef struct {
    vec2 *points;
    tile_side *sides;
    int point_count, side_count;
    int boundary_count; // the first points are on the boundary
} tiling;

static inline int side_after(int side)
{
    return side % 3 == 2 ? side - 2 : side + 1;
}

static inline int side_before(int side)
{
    return side % 3 == 0 ? side + 2 : side - 1;
}

static inline void tiling_join(tiling *tiles, int side, int twin)
{
    tiles->sides[side].twin = twin;
    if (twin >= 0) tiles->sides[twin].twin = side;
}

// Flips edges until all but the boundary's are Delaunay, at first and after each sweep of
// smoothing. False if there is no memory.
bool tiling_improve(tiling *tiles, int sweeps, arena *scratch);

#endif
