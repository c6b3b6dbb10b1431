// Dense Cholesky factors, row-major. These use no BLAS, so their bits do not depend on its threads.
#ifndef MATH_CHOLESKY_H
#define MATH_CHOLESKY_H

#include <stdbool.h>
#include <stddef.h>

double dense_dot(const double *a, const double *b, size_t count);

// y += scale x
void dense_accumulate(double *restrict y, double scale, const double *restrict x, size_t count);

// A = L L^T in place, from and into the lower triangle. False unless A is positive definite.
bool cholesky_factor(double *matrix, int size);

// x <- L^-1 x, and x <- L^-T x.
void cholesky_forward(const double *factor, int size, double *x);
void cholesky_backward(const double *factor, int size, double *x);

static inline void cholesky_solve(const double *factor, int size, double *x)
{
    cholesky_forward(factor, size, x);
    cholesky_backward(factor, size, x);
}

#endif
