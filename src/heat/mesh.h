// The nodes and elements of a body. Its mesh's vertices are the first nodes; quadratic elements add
// the middles of edges, and then those of quadrilaterals.
#ifndef HEAT_MESH_H
#define HEAT_MESH_H

#include "src/geometry/cell_mesh.h"

enum { MOST_ELEMENT_NODES = 9 };

// An element's nodes are its corners, the middles of its edges in turn, and its centre, as in VTK.
typedef struct {
    cell_type type;
    int order; // 1; or 2, which points, segments and quadrilaterals may have
} element_type;

static inline int element_nodes(element_type kind)
{
    if (kind.order == 1 || kind.type == CELL_POINT) return cell_corners(kind.type);
    return kind.type == CELL_SEGMENT ? 3 : 9;
}

static inline int element_dimension(element_type kind)
{
    return (int)kind.type - (kind.type >= CELL_QUADRILATERAL);
}

typedef struct {
    element_type kind;
    int count;
    const int *nodes;  // of each
    const int *owners; // the body's element that each is or bounds; NULL for the body's own list
} element_list;

static inline const int *nodes_of(const element_list *list, int element)
{
    return list->nodes + (size_t)element * (size_t)element_nodes(list->kind);
}

typedef struct {
    // Its vertices are all the nodes, and its cells are the elements, of which a quadratic one is
    // cut into two or four in a row. This is the mesh to draw.
    cell_mesh linear;
    element_list elements;
    element_list boundary; // in the order of cell_mesh_boundary
} heat_mesh;

// False if there is no memory.
bool heat_mesh_make(const cell_mesh *cells, int order, arena *memory, heat_mesh *mesh);

// Completes `width` numbers for each node, of which the vertices' are there, by interpolation.
void heat_mesh_interpolate(const heat_mesh *mesh, int width, double *values);

// Adds the nodes that lie among some vertices, to a list in rising order. An inner edge whose ends
// are both on the boundary does not count, so that two sides of a strip do not take in its middle.
// NULL if there is no memory.
int *heat_mesh_nodes_among(const heat_mesh *mesh, const int *vertices, int *count, arena *memory);

#endif
