// A scatter and a gather are each other's transposes. What remains is how both change with the
// particle's place: each gives the loss a sum of w nodes . field.
#ifndef ADJOINT_MPM_TRANSFER_H
#define ADJOINT_MPM_TRANSFER_H

#include "src/mpm/transfer.h"

typedef struct {
    const reached_nodes *nodes;
    const affine_quads *field;
} paired_nodes;

// For each axis and lane, a quad whose sum is that of (dw / d offset) nodes . field.
typedef struct {
    lanes of[3][STACKS];
} weight_terms;

// Over two pairs at once: a substep's scatter and gather have the same weights, and so share most
// of the work.
void group_differentiate(paired_nodes a, paired_nodes b, int slot, const stencils *s,
                         weight_terms *terms);

// The offset's whole cotangent. It is in each field too, as value + gradient (d - offset), and
// `through_fields` is the sum of gradient^T times the nodes' mean.
INLINED triple offset_adjoint(const weight_terms *terms, triple through_fields)
{
    triple offset_bar;
    for (int axis = 0; axis < 3; axis++)
        offset_bar.at[axis] = stacks_sum(terms->of[axis]) - through_fields.at[axis];
    return offset_bar;
}

#endif
