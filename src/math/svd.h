// The singular value decomposition of 3x3 matrices, one in each lane.
#ifndef MATH_SVD_H
#define MATH_SVD_H

#include "src/math/tensor.h"

// F = U diag(sigma) V^T. U and V are rotations, sigma_0 >= sigma_1 >= |sigma_2| to round-off, and
// sigma_2 has the sign of det F.
typedef struct {
    tensor u, v; // transposed: a row is a singular vector
    triple sigma;
} svd;

// A decomposition is a long chain of dependent steps, so several go faster together than apart.
enum { SVD_BATCH = 4 };

// Exact to round-off, also at repeated or zero singular values, and with no iteration. `count` is
// at most SVD_BATCH.
void svd_compute(const tensor *matrices, svd *results, int count);

// base + U diag(f) V^T
INLINED void svd_compose(const svd *d, triple f, const tensor *base, tensor *result)
{
    for (int i = 0; i < 3; i++) {
        triple row = base->rows[i];
        for (int k = 0; k < 3; k++)
            row = triple_scale_add(f.at[k] * d->u.at[k][i], d->v.rows[k], row);
        result->rows[i] = row;
    }
}

// U diag(f) U^T
INLINED void svd_compose_left(const svd *d, triple f, tensor *result)
{
    for (int i = 0; i < 3; i++) {
        const triple scaled = {
            {f.at[0] * d->u.at[0][i], f.at[1] * d->u.at[1][i], f.at[2] * d->u.at[2][i]}};
        for (int j = i; j < 3; j++)
            result->at[i][j] = result->at[j][i] = triple_dot(scaled, tensor_column(&d->u, j));
    }
}

#endif
