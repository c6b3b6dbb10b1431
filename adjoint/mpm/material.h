#ifndef ADJOINT_MPM_MATERIAL_H
#define ADJOINT_MPM_MATERIAL_H

#include "src/mpm/material.h"

typedef struct {
    tensor stress[BATCH]; // symmetric

    // On entry the next deformation's and memory's, and what the rate has gained so far. On return
    // those of the start.
    strain_state state[BATCH];

    material_constants constants[BATCH]; // added to
    bool wants_viscosity;                // otherwise its cotangent may be left out

    // For a law.
    double *law_rows;
    int particle_count; // without the padding
} material_batch_bar;

// Of material_respond and material_flow, after only the first has run on the batch.
void material_respond_adjoint(const material_batch *batch, material_batch_bar *bar);

#endif
