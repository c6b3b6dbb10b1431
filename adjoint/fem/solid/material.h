#ifndef ADJOINT_FEM_SOLID_MATERIAL_H
#define ADJOINT_FEM_SOLID_MATERIAL_H

#include "adjoint/fem/solid/batch.h"
#include "src/fem/solid/material.h"

// From the stresses' cotangents, sets those of the displacements and the muscles, and those of the
// moduli if they are wanted.
void solid_respond_adjoint(const solid_batch *batch, bool wants_moduli, solid_batch_bar *bar);

// Sets beta's. If the batch is damped it adds to the others, and sets the previous ones.
void solid_damp_adjoint(const solid_batch *batch, bool wants_moduli, solid_batch_bar *bar);

// Sets all but the damping's, for a potential whose cotangent is 1. It needs the stresses.
void solid_potential_adjoint(const solid_batch *batch, solid_batch_bar *bar);

#endif
