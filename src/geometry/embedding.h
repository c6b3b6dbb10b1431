// A fine surface that rides on a coarse mesh of tetrahedra or triangles.
#ifndef GEOMETRY_EMBEDDING_H
#define GEOMETRY_EMBEDDING_H

#include "src/geometry/cell_mesh.h"

// A point is a weighted sum of its cell's corners. Outside the cell some weights are negative. On a
// triangle the fourth weight is the point's height [m] along the unit normal.
typedef struct embedding {
    cell_mesh surface; // of triangles, at rest
    int *cells;        // for each of its vertices
    double *weights;   // four for each
} embedding;

// Gives each vertex of `skin->surface` its nearest cell. False if there is no memory.
bool embedding_bind(const cell_mesh *carrier, arena *memory, embedding *skin);

// The surface's points, given the carrier's vertices. Both have three numbers each.
void embedding_place(const embedding *skin, const cell_mesh *carrier, const double *vertices,
                     double *points);

#endif
