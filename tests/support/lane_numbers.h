// Moves numbers in and out of lanes, for the tests of particle kernels.
#ifndef TESTS_SUPPORT_LANE_NUMBERS_H
#define TESTS_SUPPORT_LANE_NUMBERS_H

#include "src/math/tensor.h"
#include "tests/support/differences.h"

// Differences need double precision.
#define SKIP_IN_SINGLE_PRECISION() \
    if (SINGLE_PRECISION) skip()

// The same number in every lane.
static inline void lanes_fill(lanes *to, const double *from, int count)
{
    for (int i = 0; i < count; i++) to[i] = lanes_splat(from[i]);
}

static inline void add_first_lanes(double *to, const lanes *from, int count)
{
    for (int i = 0; i < count; i++) to[i] += from[i][0];
}

static inline void weigh_lanes(loss *l, const lanes *results, lanes *results_bar, int count)
{
    for (int i = 0; i < count; i++) results_bar[i] = lanes_splat(weigh(l, results[i][0]));
}

// The weights of a matrix that is symmetric, made symmetric too.
static inline void weigh_symmetric(loss *l, const tensor *result, tensor *result_bar)
{
    for (int i = 0; i < 3; i++)
        for (int j = i; j < 3; j++)
            result_bar->at[i][j] = result_bar->at[j][i] =
                lanes_splat(weigh(l, result->at[i][j][0]) * (i == j ? 1 : 0.5));
}

static inline void mat3_to_rows(mat3 a, double rows[9])
{
    a = mat3_transpose(a);
    vec3_store(rows, a.x), vec3_store(rows + 3, a.y), vec3_store(rows + 6, a.z);
}

// U diag(sigma) V^T with random rotations, by rows.
static inline void draw_matrix(random_stream *stream, vec3 sigma, double rows[9])
{
    const mat3 u = quat_to_mat3(draw_rotation(stream)), v = quat_to_mat3(draw_rotation(stream));
    mat3_to_rows(mat3_multiply(u, mat3_multiply(mat3_diagonal(sigma), v)), rows);
}

#endif
