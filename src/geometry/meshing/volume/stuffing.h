// A first mesh of a solid, by isosurface stuffing (Labelle and Shewchuk, 2007): the tetrahedra of a
// body-centred cubic lattice are warped onto the surface where it passes near a vertex, and cut by
// it elsewhere. Sharp edges come out blunt.
#ifndef GEOMETRY_MESHING_VOLUME_STUFFING_H
#define GEOMETRY_MESHING_VOLUME_STUFFING_H

#include "src/geometry/cell_mesh.h"
#include "src/geometry/meshing/volume/surface.h"

// The solid lies between the origin and `size`. It is for the caller to see that the lattice, of
// `stuffing_points`, is within reason.
double stuffing_points(vec3 size);

// The mesh may be empty, and may have unused vertices. False if there is no memory.
bool stuff_solid(const solid_surface *s, vec3 size, arena *memory, cell_mesh *mesh);

#endif
