// Constraint rows in blocks of up to four over the same dofs, one row in each lane.
//
// A row's force is -weight y, clamped to [lower, upper], for y = J a + offset. A limit and an edge
// of a friction pyramid only push; friction loss is bounded on both sides; an equality is not
// bounded. The rows of an elliptic cone answer together: see cone.h. Unused lanes are zero.
#ifndef RIGID_BLOCK_H
#define RIGID_BLOCK_H

#include <stdbool.h>

#include "src/math/wide.h"

typedef struct {
    wide weight, lower, upper;
    wide offset;    // minus the reference acceleration
    wide *jacobian; // one value for each listed dof
    const int *dofs;
    int count;
    bool may_branch; // whether the dofs might not all lie on one path to the root
    int cone_length; // in blocks, in the first of an elliptic cone; otherwise 0
    double cone_slope;
} row_block;

typedef struct {
    wide force;
    wide stiffness; // -d force / dy: the weight between the bounds, and zero on them
    wide slip;      // the direction in which a cone slides; otherwise zero
} block_force;

// How many blocks answer together, from this one on.
static inline int block_group_length(const row_block *block)
{
    return block->cone_length > 1 ? block->cone_length : 1;
}

// J x
static inline wide block_apply(const row_block *block, const double *x)
{
    wide even = wide_splat(0), odd = wide_splat(0);
    int k = 0;
    for (; k + 1 < block->count; k += 2) {
        even = wide_scale_add(x[block->dofs[k]], block->jacobian[k], even);
        odd = wide_scale_add(x[block->dofs[k + 1]], block->jacobian[k + 1], odd);
    }
    if (k < block->count) even = wide_scale_add(x[block->dofs[k]], block->jacobian[k], even);
    return even + odd;
}

// y += J^T f
static inline void block_accumulate(double *y, const row_block *block, wide force)
{
    for (int k = 0; k < block->count; k++)
        y[block->dofs[k]] += wide_sum(block->jacobian[k] * force);
}

static inline block_force block_respond(const row_block *block, wide y)
{
    const wide force = -block->weight * y;
    const wide_mask is_low = force <= block->lower, is_high = force >= block->upper;
    return (block_force){
        wide_select(is_low, block->lower, wide_select(is_high, block->upper, force)),
        wide_select(is_low | is_high, wide_splat(0), block->weight), wide_splat(0)};
}

#endif
