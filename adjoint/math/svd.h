// The adjoint of matrices that are functions of singular values. U and V alone have no derivative
// where singular values repeat, but such matrices do, by divided differences of their functions:
//   slopes_k = (f_i - f_j) / (sigma_i - sigma_j),  for the two axes i, j other than k,
// which at a tie is df_i/dsigma_i - df_i/dsigma_j. The caller gives them in a form that does not
// cancel.
//
// The cotangent of F is gathered in `turned` = U^T F_bar V, whose diagonal is that of sigma.
#ifndef ADJOINT_MATH_SVD_H
#define ADJOINT_MATH_SVD_H

#include "src/math/svd.h"

// 1 / (sigma_i + sigma_j). An inverted matrix can make the sum zero. Its rotation then has no
// derivative, and passes none.
INLINED triple svd_inverse_sums(const svd *d)
{
    const lanes least = 8 * REAL_EPSILON * d->sigma.at[0];
    triple inverses;
    for (int k = 0; k < 3; k++) {
        const lanes sum = d->sigma.at[NEXT(k)] + d->sigma.at[LAST(k)];
        inverses.at[k] = lanes_inverse_or_zero(lanes_where(sum > least, sum));
    }
    return inverses;
}

// For U diag(f) V^T. Adds to the entries of `turned` off its diagonal, and returns f_bar.
INLINED triple svd_compose_adjoint(const svd *d, triple inverse_sums, triple f, triple slopes,
                                   const tensor *result_bar, tensor *turned)
{
    tensor n;
    for (int i = 0; i < 3; i++)
        n.rows[i] = tensor_apply(&d->v, tensor_apply_transposed(result_bar, d->u.rows[i]));
    for (int k = 0; k < 3; k++) {
        const int i = NEXT(k), j = LAST(k);
        const lanes even = (real)0.5 * slopes.at[k] * (n.at[i][j] + n.at[j][i]);
        const lanes odd =
            (real)0.5 * (f.at[i] + f.at[j]) * inverse_sums.at[k] * (n.at[i][j] - n.at[j][i]);
        turned->at[i][j] += even + odd;
        turned->at[j][i] += even - odd;
    }
    return (triple){{n.at[0][0], n.at[1][1], n.at[2][2]}};
}

// The same for U diag(f) U^T, given the symmetric part of its cotangent.
INLINED triple svd_compose_left_adjoint(const svd *d, triple inverse_sums, triple slopes,
                                        const tensor *result_bar, tensor *turned)
{
    triple f_bar;
    for (int i = 0; i < 3; i++) {
        const int j = NEXT(i), k = LAST(i);
        const triple image = tensor_apply(result_bar, d->u.rows[i]);
        const lanes shear = 2 * triple_dot(image, d->u.rows[j]) * slopes.at[k] * inverse_sums.at[k];
        f_bar.at[i] = triple_dot(image, d->u.rows[i]);
        turned->at[i][j] = lanes_multiply_add(shear, d->sigma.at[j], turned->at[i][j]);
        turned->at[j][i] = lanes_multiply_add(shear, d->sigma.at[i], turned->at[j][i]);
    }
    return f_bar;
}

// Adds U turned V^T to the matrix's cotangent.
INLINED void svd_adjoint(const svd *d, const tensor *turned, tensor *matrix_bar)
{
    tensor half;
    for (int k = 0; k < 3; k++) half.rows[k] = tensor_apply_transposed(&d->v, turned->rows[k]);
    for (int i = 0; i < 3; i++)
        matrix_bar->rows[i] =
            tensor_apply_transposed_add(&half, tensor_column(&d->u, i), matrix_bar->rows[i]);
}

#endif
