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

// The first node of a lane's stencil. For a particle that is cut, it is that of a copy.
INLINED const quad *nodes_seen(const reached_nodes *nodes, int slot, int first,
                               spare_stencil *spare)
{
    const int k = nodes->cuts->of_slot[slot];
    if (k < 0) return nodes->tile + first;
    cut_collect(&nodes->cuts->items[k], nodes->tile + first, nodes->privates[k], spare);
    return spare->nodes;
}

// base + d step, for d = node - 1.
INLINED quad quad_step(quad base, int node, quad step)
{
    return node == 0 ? base - step : node == 1 ? base : base + step;
}

// Three weights of one lane, each in all four places.
typedef struct {
    quad at[3];
} line_weights;

INLINED line_weights weights_of(const lanes weights[3], int lane)
{
    return (line_weights){
        {quad_splat(weights[0][lane]), quad_splat(weights[1][lane]), quad_splat(weights[2][lane])}};
}

// The sum of w value along one axis.
INLINED quad line_mean(line_weights w, const quad values[3])
{
    return quad_multiply_add(w.at[2], values[2],
                             quad_multiply_add(w.at[1], values[1], w.at[0] * values[0]));
}

#endif
