// The grid's part of a substep: from sums to the points that the coupler acts on, and from its
// results, through pins and walls, to the velocities that particles gather.
#ifndef MPM_NODES_H
#define MPM_NODES_H

#include "src/mpm/frame.h"
#include "src/mpm/walls.h"

// [kg/m^3] a node with less has no velocity. No particle gives it a weight that matters.
#define LEAST_NODE_MASS 1e-24

// Sums the tiles, and fills `frame->points`. False if there is no memory.
bool nodes_show(const substep_view *view, mpm_frame *frame, arena *memory);

// Fills the nodes and private nodes of `velocities`.
void nodes_settle(const substep_view *view, const grid_values *velocities);

static inline int first_private_point(const mpm_frame *frame)
{
    return frame->points.count - frame->cuts.count;
}

// The node whose walls a private one has: the nearest.
static inline four_ints private_node(const lattice *grid, const point_set *points, int point)
{
    return lattice_first_node(grid, wide_load(points->positions + 4 * (size_t)point)) + 1;
}

#endif
