// Products and eigenvalues of dense row-major matrices, with the same bits on any count of threads.
#ifndef MATH_DENSE_H
#define MATH_DENSE_H

#include "src/math/cholesky.h"

// C += A B, where A is rows x inner. The rows of B and C have `width` entries, a whole number of
// wide values, with nothing between them.
void dense_multiply_add(double *c, const double *a, const double *b, size_t rows, size_t inner,
                        size_t width);

// C += sign B^T B, in and near the lower triangle. B is `rows` x `width`, with `stride` from one
// row to the next, as C has. The width is a whole number of wide values, and the sign 1 or -1.
void dense_gram_add(double *c, double sign, const double *b, size_t rows, size_t width,
                    size_t stride);

// Turns a symmetric matrix into its unit eigenvectors, one in each row, by rising eigenvalue.
// `work` has room for DENSE_EIGEN_WORK times `size` doubles. False if that fails.
enum { DENSE_EIGEN_WORK = 66 };
bool dense_eigenvectors(double *matrix, int size, double *eigenvalues, double *work);

#endif
