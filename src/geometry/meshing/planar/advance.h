// Advancing the front from the boundary, one triangle at a time, until it is gone.
#ifndef GEOMETRY_MESHING_PLANAR_ADVANCE_H
#define GEOMETRY_MESHING_PLANAR_ADVANCE_H

#include "src/geometry/meshing/planar/sizes.h"
#include "src/geometry/meshing/planar/tiling.h"

// Vertex i is the start of the boundary's edge i.
pb_status advance_front(const loop_edges *boundary, const size_field *sizes, arena *memory,
                        tiling *tiles, pb_error *error);

#endif
