#include "src/math/cholesky.h"

#include <math.h>

#include "src/math/wide.h"

double dense_dot(const double *a, const double *b, size_t count)
{
    wide sums = wide_splat(0);
    size_t i = 0;
    for (; i + WIDE_LANES <= count; i += WIDE_LANES)
        sums = wide_multiply_add(wide_load(a + i), wide_load(b + i), sums);
    double sum = wide_sum(sums);
    for (; i < count; i++) sum += a[i] * b[i];
    return sum;
}

void dense_accumulate(double *restrict y, double scale, const double *restrict x, size_t count)
{
    for (size_t i = 0; i < count; i++) y[i] += scale * x[i];
}

bool cholesky_factor(double *matrix, int size)
{
    const size_t n = (size_t)size;
    for (size_t i = 0; i < n; i++) {
        double *row = matrix + i * n;
        for (size_t j = 0; j < i; j++)
            row[j] = (row[j] - dense_dot(row, matrix + j * n, j)) / matrix[j * n + j];
        const double pivot = row[i] - dense_dot(row, row, i);
        if (!(pivot > 0) || isinf(pivot)) return false;
        row[i] = sqrt(pivot);
    }
    return true;
}

void cholesky_forward(const double *factor, int size, double *x)
{
    const size_t n = (size_t)size;
    for (size_t i = 0; i < n; i++)
        x[i] = (x[i] - dense_dot(factor + i * n, x, i)) / factor[i * n + i];
}

void cholesky_backward(const double *factor, int size, double *x)
{
    const size_t n = (size_t)size;
    for (size_t i = n; i-- > 0;) {
        x[i] /= factor[i * n + i];
        dense_accumulate(x, -x[i], factor + i * n, i);
    }
}
