// A mesh of tetrahedra that is being improved, one local edit at a time. Each triangle of the
// boundary has a cell of its own, a cap, whose last corner is the void. So the same edits serve
// inside and on the boundary.
#ifndef GEOMETRY_MESHING_VOLUME_WORKING_MESH_H
#define GEOMETRY_MESHING_VOLUME_WORKING_MESH_H

#include "src/geometry/cell_mesh.h"
#include "src/geometry/meshing/volume/surface.h"
#include "src/geometry/triangle.h"

enum { VOID = -1, NO_CELL = -2, MOST_AROUND = 96 };

typedef struct {
    int corners[4]; // the first is NO_CELL in a free place
    int next[4];    // for each corner, the next cell at that vertex
    double flaw;    // the distortion, or for a cap the misfit: see flaws.h
} working_cell;

typedef struct {
    int first_cell;
    int edited; // the last round that changed a cell of it
    bool is_on_surface;
} working_vertex;

typedef struct {
    const solid_surface *surface;
    vec3 *points;
    working_vertex *vertices;
    working_cell *cells;
    surface_foot *feet; // for each cap, the point of the surface over its centre
    int vertex_count, most_vertices, cell_count, most_cells;
    int first_free; // the free places are chained by `next[0]`
    int round;
    double misfit_weight;
} working_mesh;

typedef struct {
    int count;
    int cells[MOST_AROUND];
} cell_star;

// Cells that are to take the place of others.
typedef struct {
    cell_star old;
    int apex;   // a corner of all the new cells
    vec3 point; // where that is to be
    int count;
    working_cell cells[MOST_AROUND];
    surface_foot feet[MOST_AROUND];
    double gain;
} working_edit;

static inline bool is_cap(const working_cell *cell)
{
    return cell->corners[3] == VOID;
}

static inline triangle cap_triangle(const working_mesh *w, const working_cell *cap)
{
    const int *corners = cap->corners;
    return (triangle){{w->points[corners[0]], w->points[corners[1]], w->points[corners[2]]}};
}

static inline bool is_used(const working_mesh *w, int vertex)
{
    return w->vertices[vertex].first_cell != NO_CELL;
}

static inline bool list_has(const int *list, int count, int item)
{
    for (int i = 0; i < count; i++)
        if (list[i] == item) return true;
    return false;
}

// Which corner a vertex is, or -1.
static inline int corner_number(const working_cell *cell, int vertex)
{
    for (int k = 0; k < 4; k++)
        if (cell->corners[k] == vertex) return k;
    return -1;
}

// Leaves the flaws and the feet unset. False if there is no memory.
bool working_open(const cell_mesh *mesh, const solid_surface *s, arena *memory, working_mesh *w);

// The cells that have all of one, two or three vertices. False if there are none, or too many.
bool working_star(const working_mesh *w, const int *simplex, int size, cell_star *star);

// Plans to fill a simplex's star again, with cells that all have the apex. That moves a vertex if
// the apex is itself, and otherwise merges it into the apex. It removes an edge or a face, or
// splits it if the apex is new, with the number `vertex_count`. False if there is no room.
bool working_plan(const working_mesh *w, const int *simplex, int size, const cell_star *star,
                  int apex, working_edit *edit);

// Whether the boundary stays a simple surface around the apex.
bool working_stays_simple(const working_mesh *w, const working_edit *edit);

void working_apply(working_mesh *w, const working_edit *edit);

#endif
