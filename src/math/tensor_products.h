// The algebra of whole tensors. Each result goes by value, and stays in registers once inlined.
#ifndef MATH_TENSOR_PRODUCTS_H
#define MATH_TENSOR_PRODUCTS_H

#include "src/math/tensor.h"

#define TENSOR_ZERO ((tensor){.entries = {LANES_ZERO}})

// A + s I
INLINED tensor tensor_shift(const tensor *a, lanes s)
{
    tensor result;
    for (int k = 0; k < 9; k++) result.entries[k] = k % 4 ? a->entries[k] : a->entries[k] + s;
    return result;
}

INLINED tensor tensor_scale(lanes s, const tensor *a)
{
    tensor result;
    for (int k = 0; k < 9; k++) result.entries[k] = s * a->entries[k];
    return result;
}

// Copies entry by entry, where an assignment might go through memory in halves.
INLINED void tensor_set(tensor *to, tensor a)
{
    for (int k = 0; k < 9; k++) to->entries[k] = a.entries[k];
}

// Y += s A
INLINED void tensor_accumulate(tensor *y, lanes s, const tensor *a)
{
    for (int k = 0; k < 9; k++) y->entries[k] = lanes_multiply_add(s, a->entries[k], y->entries[k]);
}

// Y += a b^T
INLINED void tensor_add_outer(tensor *y, triple a, triple b)
{
    for (int i = 0; i < 3; i++) y->rows[i] = triple_scale_add(a.at[i], b, y->rows[i]);
}

// Y += A B
INLINED void tensor_add_product(tensor *y, const tensor *a, const tensor *b)
{
    for (int i = 0; i < 3; i++) y->rows[i] = tensor_apply_transposed_add(b, a->rows[i], y->rows[i]);
}

// A B
INLINED tensor tensor_times(const tensor *a, const tensor *b)
{
    tensor result;
    for (int i = 0; i < 3; i++) result.rows[i] = tensor_apply_transposed(b, a->rows[i]);
    return result;
}

INLINED tensor tensor_transpose(const tensor *a)
{
    return (tensor){.rows = {tensor_column(a, 0), tensor_column(a, 1), tensor_column(a, 2)}};
}

// A^T B
INLINED tensor tensor_transposed_times(const tensor *a, const tensor *b)
{
    const tensor transposed = tensor_transpose(a);
    return tensor_times(&transposed, b);
}

// A B^T
INLINED tensor tensor_times_transposed(const tensor *a, const tensor *b)
{
    const tensor transposed = tensor_transpose(b);
    return tensor_times(a, &transposed);
}

// A^T B, where that is known to be symmetric.
INLINED tensor tensor_symmetric_times(const tensor *a, const tensor *b)
{
    tensor result = tensor_transposed_times(a, b);
    for (int i = 0; i < 3; i++) result.at[NEXT(i)][i] = result.at[i][NEXT(i)];
    return result;
}

// (A + A^T) / 2
INLINED tensor tensor_symmetric_part(const tensor *a)
{
    tensor result;
    for (int i = 0; i < 3; i++) {
        result.at[i][i] = a->at[i][i];
        result.at[i][NEXT(i)] = result.at[NEXT(i)][i] =
            (real)0.5 * (a->at[i][NEXT(i)] + a->at[NEXT(i)][i]);
    }
    return result;
}

// det(A) A^-T, which is also the determinant's derivative.
INLINED tensor tensor_cofactors(const tensor *a)
{
    tensor result;
    for (int i = 0; i < 3; i++) result.rows[i] = triple_cross(a->rows[NEXT(i)], a->rows[LAST(i)]);
    return result;
}

#endif
