// The rotations in the elements' deformations. An inverted element has a proper one too: its least
// stretch is negative.
#ifndef FEM_SOLID_POLAR_H
#define FEM_SOLID_POLAR_H

#include "src/fem/solid/batch.h"

// Where two stretches sum to less than this, no rotation is the nearest, and it has no derivative.
#define LEAST_STRETCH_SUM ((real)(SINGLE_PRECISION ? 1e-4 : 1e-8))

// Sets the batch's rotations and swellings.
void solid_rotate(solid_batch *batch);

// Of each F. In a plane the first singular vectors are its normal, with a stretch of 1.
void solid_decompose(const solid_batch *batch, svd *results);

#endif
