// Fitting a mesh to the creases and corners of its surface, and mending its tetrahedra.
#ifndef GEOMETRY_MESHING_VOLUME_IMPROVE_H
#define GEOMETRY_MESHING_VOLUME_IMPROVE_H

#include "src/geometry/meshing/volume/working_mesh.h"

// No tetrahedron turns over, the boundary keeps its topology, and its vertices stay on the surface.
void improve_tetrahedra(working_mesh *w);

#endif
