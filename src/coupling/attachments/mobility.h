// How some links would move in this substep with no matter, and how a load would change that.
//
// The first is the rigid solver's answer, with all its constraints. The second is W = J A^-1 J^T,
// where A is the mass matrix with the implicit damping. Constraints can only make that less.
#ifndef COUPLING_ATTACHMENTS_MOBILITY_H
#define COUPLING_ATTACHMENTS_MOBILITY_H

#include "src/coupling/link_motions.h"
#include "src/rigid/substep.h"

typedef struct {
    link_jacobian jacobian; // which lists the links; its room is the forward call's
    link_blocks blocks;     // one for each tree
    double *inputs;         // the rigid solver's, with the force fields
    rigid_frame *rigid;
    double *changes; // h J a: six numbers for each link, the linear ones first
    double *columns; // W [1/kg], in those blocks
} link_mobility;

// `mobility` has its blocks, and the first four members of its Jacobian. `context` is the rigid
// solver's.
pb_status mobility_find(const coupled_scene *scene, const coupled_instant *instant,
                        const solver_context *context, link_mobility *mobility);

// x = A^-1 J^T e, for the unit loads e of that column of every block. `loads` gets those, one for
// each link.
void mobility_column_rates(const link_mobility *mobility, const link_jacobian *jacobian, int column,
                           spatial *loads, double *rates);

// Where the motion of a link starts, under entry k of its own load.
static inline size_t mobility_place(const link_mobility *mobility, int link, int k)
{
    return LOAD_LENGTH *
           block_place(&mobility->blocks, block_column(&mobility->blocks, link, k), link);
}

// W's entries of one link, times a load.
static inline spatial mobility_apply(const link_mobility *mobility, int link, spatial load)
{
    double numbers[LOAD_LENGTH];
    load_store(numbers, load);
    spatial sum = SPATIAL_ZERO;
    for (int k = 0; k < LOAD_LENGTH; k++)
        spatial_accumulate(&sum, numbers[k],
                           load_read_from(mobility->columns + mobility_place(mobility, link, k)));
    return sum;
}

// [1/kg] the symmetric part of what a point of a link does under a force there.
mat3 mobility_at(const link_mobility *mobility, int link, vec3 arm);

#endif
