// Filling a solid with tetrahedra.
#ifndef GEOMETRY_MESHING_TETRAHEDRA_H
#define GEOMETRY_MESHING_TETRAHEDRA_H

#include "src/geometry/cell_mesh.h"
#include "src/geometry/region.h"

// Meshes a region in the world's axes, with edges of about `spacing` [m]. A lone box becomes a
// lattice, with the groups of its sides. The parts have their bounds and volumes set.
//
// `warning` becomes NULL, or a text in `memory` that says where the spacing is too great for the
// solid. No message names a file or a line.
pb_status tetrahedra_fill(region whole, double spacing, arena *memory, cell_mesh *mesh,
                          const char **warning, pb_error *error);

typedef struct {
    double least_angle, greatest_angle; // [degrees] between faces
    double least_height; // [m] of a corner over its face, which limits explicit steps
    double volume;       // [m^3]
} tetrahedra_quality;

tetrahedra_quality tetrahedra_measure(const cell_mesh *mesh);

#endif
