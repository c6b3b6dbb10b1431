#ifndef ADJOINT_FEM_SOLID_POLAR_H
#define ADJOINT_FEM_SOLID_POLAR_H

#include "src/fem/solid/polar.h"

// The w of dR = R [w]x for dF = Z, which is its own transpose. It solves
//   (tr S I - S) w = axial(R^T Z - Z^T R),
// whose eigenvalues are the sums of two stretches, so equal stretches do no harm. Zero where R has
// no derivative.
INLINED triple rotation_spin(const solid_batch *batch, int k, const tensor *z)
{
    const tensor *r = &batch->rotation[k];
    const tensor turned = tensor_transposed_times(r, z);
    triple axial;
    for (int i = 0; i < 3; i++)
        axial.at[i] = turned.at[LAST(i)][NEXT(i)] - turned.at[NEXT(i)][LAST(i)];
    if (solid_is_planar(batch->layout)) {
        const lanes sum = batch->swelling[k] + 2;
        return triple_scale(lanes_where(sum > LEAST_STRETCH_SUM, 1 / sum), axial);
    }
    const lanes trace = batch->swelling[k] + 3;
    const tensor f = solid_batch_deformation(batch, k), stretch = tensor_symmetric_times(r, &f);
    const tensor negative = tensor_shift(&stretch, -trace), minors = tensor_cofactors(&negative);
    const lanes determinant = -triple_dot(negative.rows[0], minors.rows[0]);
    // The determinant over the sum of the minors is within 3 times of the least eigenvalue.
    const lanes others = tensor_trace(&minors);
    const lane_mask is_smooth =
        (determinant > LEAST_STRETCH_SUM * others) & (others > LEAST_STRETCH_SUM * trace);
    return triple_scale(lanes_where(is_smooth & (trace > LEAST_STRETCH_SUM), 1 / determinant),
                        tensor_apply(&minors, axial));
}

#endif
