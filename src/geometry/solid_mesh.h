// The solid that a mesh of triangles encloses, ready for inside tests and closest points.
#ifndef GEOMETRY_SOLID_MESH_H
#define GEOMETRY_SOLID_MESH_H

#include "src/geometry/hull.h"

struct triangle_foot;

// Constant once built, so threads may share it.
typedef struct {
    vec3 lower, upper; // of the bounding box
    double volume;     // overlaps count twice, and with gaps it is an estimate
    int gap_count;     // edges that no other triangle closes
    const struct triangle_tree *tree;
    const struct tree_dipoles *dipoles; // only where there are gaps
    const struct gap_edges *gaps;       // only where there are few
    const struct triangle_sides *sides; // of the tree's triangles
} solid_mesh;

typedef enum {
    SOLID_MESH_OK,
    SOLID_MESH_EMPTY, // it encloses nothing: a sheet, a shell that is mostly open, or no triangle
    SOLID_MESH_NO_MEMORY
} solid_mesh_status;

// `points` holds three finite numbers each, and `triangles` three indices. Both are copied. Points
// may repeat, triangles may face either way, and the surface may have small gaps, cavities and
// parts that overlap.
solid_mesh_status solid_mesh_build(const double *points, int point_count, const int *triangles,
                                   int triangle_count, arena *memory, solid_mesh *result);

// Among the hull's own vertices, which count from its centre.
solid_mesh_status solid_mesh_from_hull(const hull *h, arena *memory, solid_mesh *result);

// By the generalised winding number. The point is in the coordinates of the mesh's points.
bool solid_mesh_contains(const solid_mesh *mesh, vec3 point);

// Whether the way from its closest triangle to a point leads out of the solid. The point and the
// foot belong to the mesh times `scale`.
bool solid_mesh_leads_out(const solid_mesh *mesh, vec3 scale, vec3 point, int closest,
                          const struct triangle_foot *foot);

#endif
