// Turning a working mesh into the result.
#ifndef GEOMETRY_MESHING_VOLUME_FINISH_H
#define GEOMETRY_MESHING_VOLUME_FINISH_H

#include "src/geometry/meshing/volume/working_mesh.h"

// Numbers vertices and tetrahedra so that neighbours in space are near in the lists. The vertices
// are in metres, in the axes of the surface's region. False if there is no memory.
bool finish_tetrahedra(const working_mesh *w, arena *memory, arena *scratch, cell_mesh *mesh);

#endif
