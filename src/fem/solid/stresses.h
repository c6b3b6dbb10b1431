// The measures of stress that a solid gives as outputs. In a linear solid all three tensors are
// one.
#ifndef FEM_SOLID_STRESSES_H
#define FEM_SOLID_STRESSES_H

#include "src/fem/solid/material.h"
#include "src/math/lanes_rows.h"

typedef struct {
    tensor of[STRESS_VON_MISES];
    lanes inverse_volume; // 1 / J, or zero where the element has collapsed
    tensor deviator;      // of Cauchy's
    lanes von_mises;
} stress_measures;

// Reads a batch with a weight of 1, and finds its stresses.
void solid_read_stresses(solid_batch *batch, solid_source source, int slot, int end);
void solid_measure(const solid_batch *batch, int k, stress_measures *measures);

INLINED lane_rows solid_batch_elements(const solid_batch *batch, int k)
{
    return lane_rows_at(batch->layout->order.cliques + batch->slot + LANES * k);
}

void solid_stresses(const void *instance, const element_state *state,
                    const element_stresses *stresses);

#endif
