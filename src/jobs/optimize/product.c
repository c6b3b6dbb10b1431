#include "src/jobs/optimize/product.h"

#include "src/math/cholesky.h"

// Four rows at once, so that the sum is loaded and stored a quarter as often.
static void add_four(double *restrict sum, const double *weights, const double *const *rows,
                     size_t count)
{
    const double *restrict a = rows[0], *restrict b = rows[1];
    const double *restrict c = rows[2], *restrict d = rows[3];
    const double wa = weights[0], wb = weights[1], wc = weights[2], wd = weights[3];
    for (size_t j = 0; j < count; j++) sum[j] += (wa * a[j] + wb * b[j]) + (wc * c[j] + wd * d[j]);
}

void product_add(double *sum, left_factor left, const double *right, product_shape shape)
{
    for (size_t i = 0; i < shape.rows; i++, sum += shape.sum_stride) {
        const size_t count = shape.is_lower ? i + 1 : shape.columns;
        const double *rows[4] = {right, right, right, right};
        double weights[4] = {0};
        size_t held = 0;
        for (size_t k = 0; k < shape.inner; k++) {
            weights[held] = left.data[i * left.row_stride + k * left.inner_stride];
            rows[held] = right + k * shape.right_stride;
            held += weights[held] != 0;
            if (held < 4) continue;
            add_four(sum, weights, rows, count);
            held = 0;
        }
        for (size_t k = 0; k < held; k++) dense_accumulate(sum, weights[k], rows[k], count);
    }
}
