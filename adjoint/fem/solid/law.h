// Both set the cotangents of the moduli and the rest of the weight, and add to the law's rows.
#ifndef ADJOINT_FEM_SOLID_LAW_H
#define ADJOINT_FEM_SOLID_LAW_H

#include "adjoint/fem/solid/batch.h"

// Sets the displacements' too.
void solid_law_respond_adjoint(const solid_batch *batch, bool wants_moduli, solid_batch_bar *bar);

// For a potential whose cotangent is 1.
void solid_law_potential_adjoint(const solid_batch *batch, solid_batch_bar *bar);

#endif
