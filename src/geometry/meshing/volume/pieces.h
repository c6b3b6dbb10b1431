// Clearing up after parts of a solid that are too thin for the lattice.
#ifndef GEOMETRY_MESHING_VOLUME_PIECES_H
#define GEOMETRY_MESHING_VOLUME_PIECES_H

#include "src/geometry/meshing/volume/working_mesh.h"

// Parts the tetrahedra that hang together by a vertex or an edge alone, since they would swing
// freely. Then drops the crumbs: pieces of a few vertices, all on the surface, beside a larger one.
void tidy_pieces(working_mesh *w);

#endif
