// The blocks of nodes that particles reach, and the tiles through which they reach them.
//
// Each block of particles scatters into a tile of its own, and each block of nodes then sums the
// tiles that overlap it in a fixed order. So no two threads add to one number.
#ifndef MPM_GRID_H
#define MPM_GRID_H

#include "src/math/bits.h"
#include "src/mpm/bins.h"
#include "src/mpm/stencil.h"

typedef struct {
    uint64_t key;
    uint64_t filled, pinned; // a bit for each node: it has mass; a pinned particle reaches it
    int first_point;         // filled nodes are points for the coupler, in their order
    int tiles[8];            // the blocks of particles that have it at each corner, or -1
} node_block;

typedef struct {
    node_block *blocks;
    int block_count;
} sparse_grid;

// A quantity on the grid, in scratch memory.
typedef struct {
    quad (*tiles)[TILE_NODES];  // for each block of particles
    quad (*nodes)[BLOCK_NODES]; // for each block of nodes
    quad *privates;             // for each cut
} grid_values;

// Lists the blocks of nodes, links the bins to them, and marks the pinned nodes. False if there is
// no memory.
bool grid_build(const mpm_model *model, const solver_context *context, particle_bins *bins,
                sparse_grid *grid);

// Uninitialised. False if there is no memory.
bool grid_values_new(const particle_bins *bins, const sparse_grid *grid, int cut_count,
                     arena *scratch, grid_values *values);

// These two are each other's transposes. The first sums tiles into one block of nodes.
void tiles_merge(const node_block *block, const grid_values *values, quad nodes[BLOCK_NODES]);
void tile_fetch(const particle_block *block, const grid_values *values, quad tile[TILE_NODES]);

#endif
