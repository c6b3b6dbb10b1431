#ifndef ADJOINT_GEOMETRY_EMBEDDING_H
#define ADJOINT_GEOMETRY_EMBEDDING_H

#include "src/geometry/embedding.h"

void embedding_place_adjoint(const embedding *skin, const cell_mesh *carrier,
                             const double *vertices, const double *points_bar,
                             double *vertices_bar);

#endif
