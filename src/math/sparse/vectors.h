// Arithmetic on the vectors of sparse systems, and what every method of solving them is asked.
#ifndef MATH_SPARSE_VECTORS_H
#define MATH_SPARSE_VECTORS_H

#include <float.h>

#include "src/math/sparse_solver.h"

// One round of a solve: to find d with A d = r, well enough.
typedef struct {
    const double *residual; // r
    double *correction;     // d
    double reduction;       // of the residual, in the method's own norm
    bool may_resume;        // r is what the last round left, and that was far above round-off
    bool is_transposed;
    int threads;
    sparse_work *work;
    long most_iterations; // of conjugate gradients; 0 leaves it to them
} sparse_round;

// In exact arithmetic a Krylov method needs no more iterations than there are unknowns. Round-off
// costs an ill-conditioned system several times as many.
static inline long most_krylov_iterations(size_t unknowns)
{
    return 5000 + 5 * (long)unknowns;
}

static inline double vector_dot(const double *a, const double *b, size_t length)
{
    wide sums[2] = {{0}, {0}};
    size_t i = 0;
    for (; i + 2 * (size_t)WIDE_LANES <= length; i += 2 * (size_t)WIDE_LANES)
        for (size_t k = 0; k < 2; k++)
            sums[k] = wide_multiply_add(wide_load(a + i + k * WIDE_LANES),
                                        wide_load(b + i + k * WIDE_LANES), sums[k]);
    double sum = wide_sum(sums[0] + sums[1]);
    for (; i < length; i++) sum += a[i] * b[i];
    return sum;
}

static inline double vector_norm(const double *a, size_t length)
{
    return sqrt(vector_dot(a, a, length));
}

// y = a x + b y
static inline void vector_mix(double *y, double a, const double *x, double b, size_t length)
{
    for (size_t i = 0; i < length; i++) y[i] = a * x[i] + b * y[i];
}

static inline void vector_clear(double *x, size_t length)
{
    memset(x, 0, length * sizeof *x);
}

#endif
