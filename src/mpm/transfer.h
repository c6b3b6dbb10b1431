// Between a group of particles and the nodes of its tile. These two loops are most of a substep.
#ifndef MPM_TRANSFER_H
#define MPM_TRANSFER_H

#include "src/mpm/cut.h"

// One quantity, as the particles of a block reach it.
typedef struct {
    quad *tile, *privates;
    const cut_list *cuts;
} reached_nodes;

// Adds w field to the nodes, for the first `count` lanes of the group that starts at a slot.
void group_scatter(const reached_nodes *nodes, int slot, int count, const stencils *s,
                   const affine_quads *field);

// Its transpose, for every lane.
void group_gather(const reached_nodes *nodes, int slot, const stencils *s, affine_quads *moments);

// The first node of each lane's stencil. For a particle that is cut, it is that of a copy.
INLINED void stencils_locate(const reached_nodes *nodes, int slot, const stencils *s,
                             spare_stencil spares[LANES], const quad *starts[LANES])
{
    const cut_list *cuts = nodes->cuts;
    for (int lane = 0; lane < LANES; lane++) starts[lane] = nodes->tile + s->first[lane];
    if (!cuts->of_slot) return;
    NOT_UNROLLED
    for (int lane = 0; lane < LANES; lane++) {
        const int k = cuts->of_slot[slot + lane];
        if (k < 0) continue;
        cut_collect(&cuts->items[k], starts[lane], nodes->privates[k], &spares[lane]);
        starts[lane] = spares[lane].nodes;
    }
}

// base + d step, for d = node - 1.
#define STEPPED(base, node, step) \
    ((node) == 0 ? (base) - (step) : (node) == 1 ? (base) : (base) + (step))

// The three weights along one axis, for stack n.
INLINED triple weights_of(const lanes weights[3], int n)
{
    return (triple){
        {stack_spread(&weights[0], n), stack_spread(&weights[1], n), stack_spread(&weights[2], n)}};
}

// The row of three nodes along x, for the stack whose first lane's stencil starts at starts[0].
INLINED triple row_load(const quad *const *starts, int j, int k)
{
    const int first = TILE_PLANE * k + TILE_ROW * j;
    return (triple){
        {stack_load(starts, first), stack_load(starts, first + 1), stack_load(starts, first + 2)}};
}

// A sum that starts with its first term, and not with a zero.
INLINED lanes add_weighted(bool is_first, lanes weight, lanes value, lanes sum)
{
    return is_first ? weight * value : lanes_multiply_add(weight, value, sum);
}

#endif
