// A polygon's loops, checked, as edges that have the material on their left.
#ifndef GEOMETRY_MESHING_PLANAR_LOOPS_H
#define GEOMETRY_MESHING_PLANAR_LOOPS_H

#include "src/geometry/meshing/planar/segment_tree.h"
#include "src/geometry/meshing/polygon.h"

typedef struct {
    int loop, number; // the user's edge that this is, or is a piece of
    int next;         // the edge that starts where this ends
} edge_link;

// The edges are in the order of the user's. Lengths are in a unit that is a power of two, so that
// no bit is lost and all coordinates are below 1.
typedef struct {
    double unit; // [m]
    const char **names;
    segment2 *edges;
    edge_link *links;
    int count;
    segment_tree tree;
} loop_edges;

// Points that are nearer than this many units are taken for one.
#define LOOP_RESOLUTION 0x1p-40

pb_status loop_edges_read(const polygon *shape, arena *memory, loop_edges *loops, pb_error *error);

// Builds the tree, and refuses edges that cross or come within `margin` but at a shared corner.
pb_status loop_edges_index(loop_edges *loops, double margin, arena *memory, pb_error *error);

static inline bool loop_edges_adjoin(const loop_edges *loops, int a, int b)
{
    return loops->links[a].next == b || loops->links[b].next == a;
}

#endif
