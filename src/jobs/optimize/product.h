// Products of dense matrices, with no BLAS, whose threads would change the bits.
#ifndef JOBS_OPTIMIZE_PRODUCT_H
#define JOBS_OPTIMIZE_PRODUCT_H

#include <stdbool.h>
#include <stddef.h>

// Entry (i, k) is data[i row_stride + k inner_stride], so a transpose costs nothing.
typedef struct {
    const double *data;
    size_t row_stride, inner_stride;
} left_factor;

typedef struct {
    size_t rows, inner, columns;
    size_t sum_stride, right_stride; // between rows
    bool is_lower;                   // only the lower triangle is wanted
} product_shape;

// sum += left right. Zeros of the left factor are skipped.
void product_add(double *sum, left_factor left, const double *right, product_shape shape);

#endif
