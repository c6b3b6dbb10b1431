// What a page draws of a mesh: its cells, or the boundary of tetrahedra, made few enough.
#ifndef JOBS_REPORT_SHOWN_MESH_H
#define JOBS_REPORT_SHOWN_MESH_H

#include <stdio.h>

#include "src/io/scenery/scenery.h"

typedef struct {
    const drawn_mesh *of;
    size_t number; // on the page
    int width;     // corners of a cell
    int vertex_count, cell_count;
    int whole_count;    // of cells, before they were made few
    int *vertices;      // the mesh's vertex that each is, rising
    int *cells;         // their corners, among those vertices
    int *sources;       // the mesh's cell that each is or bounds
    uint8_t *is_pinned; // of each vertex, for all that it stands for
    double edge;        // [m] the usual length of one
} shown_mesh;

// One for each of the scenery's meshes. NULL if there is no memory.
shown_mesh *shown_meshes_make(const scenery *all, arena *memory);

void shown_mesh_write(const shown_mesh *shown, FILE *stream);

#endif
