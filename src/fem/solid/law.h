// Elements whose material is an extension's. Their damping is that of the other solids.
#ifndef FEM_SOLID_LAW_H
#define FEM_SOLID_LAW_H

#include "src/fem/solid/batch.h"

static inline law_group element_law_group(const solid_batch *batch, int k)
{
    return (law_group){batch->instance->law,
                       batch->layout->order.cliques + batch->slot + LANES * k,
                       &batch->displacement[k],
                       1,
                       solid_batch_constant(batch, k, SOLID_LAMBDA),
                       solid_batch_constant(batch, k, SOLID_MU)};
}

// Sets the batch's stresses.
void solid_law_respond(solid_batch *batch);

// The weight times d2psi/dF2, by the entries of F.
typedef struct {
    lanes at[9][9];
} law_stiffness;

void solid_law_stiffness(const solid_batch *batch, int k, bool is_clamped, law_stiffness *result);

// `block` plus that of two corners whose grad phi are `a` and `b`.
tensor solid_law_block(const law_stiffness *stiffness, triple a, triple b, tensor block);

lanes solid_law_stiffening(const solid_batch *batch, int k);

#endif
