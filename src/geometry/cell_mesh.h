// A mesh of cells of one type, as plain data: what meshers and readers make, and solvers take.
#ifndef GEOMETRY_CELL_MESH_H
#define GEOMETRY_CELL_MESH_H

#include "src/base/arena.h"

// A tetrahedron abcd has (b - a) x (c - a) . (d - a) > 0, and a quadrilateral's corners
// go round it.
typedef enum {
    CELL_POINT,
    CELL_SEGMENT,
    CELL_TRIANGLE,
    CELL_QUADRILATERAL,
    CELL_TETRAHEDRON
} cell_type;

enum { MOST_CELL_CORNERS = 4, MOST_MESH_CELLS = 1 << 25 };

static inline int cell_corners(cell_type type)
{
    return type == CELL_TETRAHEDRON ? 4 : (int)type + 1;
}

// A part that the mesh's file or its mesher has named, such as a physical group of Gmsh.
typedef struct {
    const char *name;
    int *vertices, vertex_count; // in rising order
    int *cells, cell_count;      // in rising order; none if the part has fewer dimensions
} mesh_group;

typedef struct {
    cell_type type;
    int vertex_count, cell_count;
    double *vertices; // [m] three numbers each, in a planar mesh too
    int *cells;       // the corners of each
    mesh_group *groups;
    int group_count;
} cell_mesh;

// A plane is named by its normal's axis. Its own first and second axes are the other two, in rising
// order, and its cells turn from the first to the second.
enum { NO_PLANE = -1 };

static inline int plane_axis(int normal, int which)
{
    return which + (which >= normal);
}

// The facets that only one cell has: outward triangles of tetrahedra, the edges of triangles and
// quadrilaterals in their cell's direction, and the ends of segments. They are in the order of
// their cells, and use the mesh's vertices.
typedef struct {
    cell_mesh facets;
    int *owners; // the cell of each
} mesh_boundary;

// These return false if there is no memory.
bool cell_mesh_boundary(const cell_mesh *mesh, arena *memory, mesh_boundary *boundary);

// Each edge once, as a segment whose lower vertex is first, in rising order.
bool cell_mesh_edges(const cell_mesh *mesh, arena *memory, cell_mesh *edges);

// For each vertex, the lowest vertex that cells join it to. NULL if there is no memory.
int *cell_mesh_pieces(const cell_mesh *mesh, arena *memory);

// The length, area or volume; that of a tetrahedron is negative if it is inverted.
double cell_measure(const cell_mesh *mesh, int cell);

// [m] over the edges of all cells.
double cell_mesh_mean_edge(const cell_mesh *mesh);

#endif
