// The edges between triangles and what is still to be meshed, which is on their left: in a queue by
// length, and in a hash grid with a level for each power of two in size.
#ifndef GEOMETRY_MESHING_PLANAR_FRONT_H
#define GEOMETRY_MESHING_PLANAR_FRONT_H

#include <stdint.h>

#include "src/base/arena.h"
#include "src/geometry/meshing/planar/segment.h"

typedef struct {
    segment2 line;
    int from, to; // vertices
    int behind;   // the side of the triangle on its right, or -1

    // The front's own:
    int level; // -1 once it is removed
    uint64_t cell;
    int next_in_cell, next_in_queue;
} front_edge;

enum { FRONT_LEVELS = 56, FRONT_QUEUES = 2 * FRONT_LEVELS };

typedef struct {
    front_edge *edges;
    int edge_count, first_free;
    double spacing;
    int *slots; // the first edge of each chain of the grid
    int shift;
    int level_counts[FRONT_LEVELS];
    uint64_t levels; // a bit for each that has edges
    int heads[FRONT_QUEUES], tails[FRONT_QUEUES];
    int shortest; // no later queue has edges
    int *near, near_count, near_room;
    arena *memory;
} mesh_front;

// For coordinates below 1. These three return false if there is no memory.
bool front_start(mesh_front *front, int boundary_edges, double spacing, arena *memory);

// `size` is that of the triangles near the edge.
bool front_add(mesh_front *front, front_edge edge, double size);

// Lists as `near` the edges whose boxes meet this one.
bool front_gather(mesh_front *front, box2 box);

void front_remove(mesh_front *front, int edge);

// Removes the oldest of the edges that are about the shortest. False if there is none.
bool front_take(mesh_front *front, front_edge *taken);

#endif
