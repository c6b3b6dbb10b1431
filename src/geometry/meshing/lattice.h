// Structured meshes of lines, rectangles and boxes along the axes.
#ifndef GEOMETRY_MESHING_LATTICE_H
#define GEOMETRY_MESHING_LATTICE_H

#include "src/geometry/cell_mesh.h"

// With no spacing, a solid or a rectangle has about so many cubes or squares of it.
enum { USUAL_BLOCKS = 150 };

// As many counts are positive as the cells have dimensions. Along an axis whose count is 0 the mesh
// is flat, and lies at `lower`.
typedef struct {
    cell_type type;
    int counts[3];             // of intervals
    double lower[3], upper[3]; // [m]
} lattice;

// Vertex (i, j, k) has the number i + (counts[0] + 1) (j + (counts[1] + 1) k), and cells go in the
// same order. A square is two triangles and a cube five tetrahedra, each cut as the mirror image of
// its neighbours. The groups xlow, xhigh, ylow, ... hold the sides of the axes that are not flat.
pb_status lattice_mesh(const lattice *wanted, arena *memory, cell_mesh *mesh, pb_error *error);

// The count whose intervals come nearest to a spacing: at least 1, and at most MOST_MESH_CELLS + 1.
int lattice_count(double length, double spacing);

#endif
