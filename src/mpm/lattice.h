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
    MARGIN_NODES = 3,
    KEY_BITS = 16 // for each axis of a block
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

// The processor turns what is far off, or not a number, into zero or an extreme: a node that is
// off.
static inline four_ints first_nodes(const lattice *grid, wide coordinates, wide lower)
{
    return __builtin_convertvector(lattice_place(grid, coordinates, lower), four_ints);
}

static inline four_ints lattice_first_node(const lattice *grid, vec3 position)
{
    return first_nodes(grid, position, grid->lower);
}

// A stencil may reach MARGIN_NODES past a wall, so a particle can be 2.5 cells past it.
static inline four_ints nodes_are_off(four_ints first, four_ints last_wall)
{
    return (first < FIRST_WALL - MARGIN_NODES) | (first > last_wall + (MARGIN_NODES - 2));
}

static inline bool lattice_holds(const lattice *grid, vec3 position)
{
    const four_ints is_off = nodes_are_off(lattice_first_node(grid, position), grid->last_wall);
    return !(is_off[0] | is_off[1] | is_off[2]);
}

static inline vec3 lattice_position(const lattice *grid, four_ints node)
{
    const four_ints from_wall = node - (four_ints){FIRST_WALL, FIRST_WALL, FIRST_WALL, node[3]};
    return grid->lower + grid->cell * __builtin_convertvector(from_wall, wide);
}

// Of the block that has a node. Keys rise with x, then y, then z.
static inline uint64_t block_key(four_ints node)
{
    return (uint64_t)(node[0] >> BLOCK_SHIFT) | (uint64_t)(node[1] >> BLOCK_SHIFT) << KEY_BITS |
           (uint64_t)(node[2] >> BLOCK_SHIFT) << 2 * KEY_BITS;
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
