// A tree matrix applied to many vectors at once. They are the columns of a row-major matrix, whose
// `width` is a multiple of the lane count, so that every operation is on whole rows.
#ifndef MATH_TREE_COLUMNS_H
#define MATH_TREE_COLUMNS_H

#include "src/math/tree_matrix.h"

// Y += A X
void tree_multiply_columns(const tree_pattern *pattern, const double *values, size_t width,
                           const double *x, double *y);

// X = A^-1 X
void tree_solve_columns(const tree_pattern *pattern, const double *factor, size_t width, double *x);

#endif
