// How often a surface winds about a point: 1 inside a solid, and 0 outside.
#ifndef GEOMETRY_WINDING_H
#define GEOMETRY_WINDING_H

#include "src/geometry/triangle_tree.h"

// Exact, for a closed surface: the crossings of a ray along z, outwards less inwards.
int winding_by_ray(const triangle_tree *tree, vec3 point);

// Four edges that no triangle closes, as their own triangles run along them. Spare lanes hold a
// point.
typedef struct gap_edges {
    wide_vec3 starts, ends;
} gap_edges;

// What an open surface's gaps add to the crossings, to give its generalised winding number. Not a
// number where the ray grazes a gap's edge.
double winding_of_gaps(const gap_edges *gaps, int count, vec3 point);

// What the children of a node look like from afar.
typedef struct tree_dipoles {
    wide_vec3 centers, areas; // the areas are sums of triangle_area
    wide radii;               // about the centres
} tree_dipoles;

// One for each node; NULL if there is no memory.
const tree_dipoles *winding_dipoles(const triangle_tree *tree, arena *memory);

// For any surface, to a few hundredths: its solid angle over 4 pi, the generalised winding number.
double winding_by_angle(const triangle_tree *tree, const tree_dipoles *dipoles, vec3 point);

#endif
