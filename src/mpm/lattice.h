// The grid's nodes, and their blocks of 4 x 4 x 4. Only the blocks that particles reach exist.
#ifndef MPM_LATTICE_H
#define MPM_LATTICE_H

#include <stdint.h>

#include "src/math/vec3.h"

enum {
    BLOCK_SHIFT = 2,
    BLOCK_SIDE = 1 << BLOCK_SHIFT,
    BLOCK_NODES = BLOCK_SIDE * BLOCK_SIDE * BLOCK_SIDE,
    FIRST_WALL = BLOCK_SIDE, // the index of the nodes at the domain's lower faces
    MARGIN_CELLS = 2,        // how far past a face a particle may be
    KEY_BITS = 16            // for each axis of a block
};

typedef int32_t four_ints __attribute__((vector_size(4 * sizeof(int32_t))));

typedef struct {
    double cell, inverse_cell; // [m], [1/m]
    vec3 lower;                // [m]
    four_ints last_wall;       // the index of the nodes at the upper faces
} lattice;

// The whole part of a coordinate's place is the index of the first of its three nodes.
static inline wide lattice_place(const lattice *grid, wide coordinates, wide lower)
{
    return wide_scale_add(grid->inverse_cell, coordinates - lower, wide_splat(FIRST_WALL - 0.5));
}

static inline bool lattice_holds(const lattice *grid, vec3 place)
{
    const wide last = __builtin_convertvector(grid->last_wall, wide) + (MARGIN_CELLS - 0.5);
    return !wide_any(~((place >= FIRST_WALL - MARGIN_CELLS - 0.5) & (place <= last)));
}

// Of a point that the lattice holds.
static inline four_ints lattice_first_node(const lattice *grid, vec3 position)
{
    return __builtin_convertvector(lattice_place(grid, position, grid->lower), four_ints);
}

static inline vec3 lattice_position(const lattice *grid, four_ints node)
{
    const four_ints from_wall = node - (four_ints){FIRST_WALL, FIRST_WALL, FIRST_WALL, node[3]};
    return grid->lower + grid->cell * __builtin_convertvector(from_wall, wide);
}

// Of the block that has a node. Keys rise with x, then y, then z.
static inline uint64_t block_key(four_ints node)
{
    const four_ints block = node >> BLOCK_SHIFT;
    return (uint64_t)block[0] | (uint64_t)block[1] << KEY_BITS | (uint64_t)block[2] << 2 * KEY_BITS;
}

static inline four_ints block_first_node(uint64_t key)
{
    return (four_ints){(uint16_t)key, (uint16_t)(key >> KEY_BITS), (uint16_t)(key >> 2 * KEY_BITS),
                       0}
           << BLOCK_SHIFT;
}

// From a block's first node to its node number n.
static inline four_ints block_node(int n)
{
    return (four_ints){n, n >> BLOCK_SHIFT, n >> 2 * BLOCK_SHIFT, 0} & (BLOCK_SIDE - 1);
}

#endif
