// The hand-written factorisations, against LAPACK's dense ones.
#include <lapacke.h>

#include "src/math/mat6.h"
#include "src/math/tree_matrix.h"
#include "tests/support/draws.h"
#include "tests/support/testing.h"

enum { MOST = 40 };

// The same positive definite matrix in a pattern and in full. The padding, which has no meaning,
// is NaN, so that any use of it shows.
static double *draw_matrix(random_stream *stream, const tree_pattern *pattern, double *dense,
                           arena *memory)
{
    const int n = pattern->count;
    double *values = ARENA_ARRAY(memory, double, pattern->offset[n]);
    require(values, "out of memory");
    for (int k = 0; k < pattern->offset[n]; k++) values[k] = NAN;
    for (int i = 0; i < n; i++)
        for (int j = i; j >= 0; j = pattern->parent[j]) {
            assert_true(tree_has_entry(pattern, i, j));
            values[tree_entry(pattern, i, j)] = dense[i * n + j] = dense[j * n + i] =
                random_between(stream, -1, 1) + (i == j ? n + 1 : 0);
        }
    return values;
}

static void assert_solves_as_dense(random_stream *stream, const tree_pattern *pattern,
                                   double *values, double *dense, tree_part all)
{
    const int n = all.count;
    double x[MOST], wanted[MOST], product[MOST], right[MOST];
    draw_numbers(stream, 1, right, (size_t)n);
    for (int i = 0; i < n; i++) x[i] = wanted[i] = right[i];
    assert_int_equal(LAPACKE_dposv_work(LAPACK_COL_MAJOR, 'L', n, 1, dense, n, wanted, n), 0);
    tree_multiply(pattern, values, all, wanted, product);
    assert_all_close("A x", product, right, (size_t)n, 1e-14);
    tree_factor(pattern, values, all);
    tree_solve(pattern, values, all, x);
    assert_all_close("x", x, wanted, (size_t)n, 1e-15);
}

// Forests from bushes to chains, with up to three entries that tie branches together.
static void tree_solves_match_dense_ones(void **state)
{
    (void)state;
    random_stream stream = {1};
    arena memory = {0};
    for (int draw = 0; draw < 400; draw++) {
        const int n = 1 + draw % MOST, reach = 1 + draw_index(&stream, n);
        int parent[MOST], joined[MOST], indices[MOST], ties[3][2];
        for (int i = 0; i < n; i++) {
            parent[i] = joined[i] = (int)larger(i - 1 - draw_index(&stream, reach), -1);
            indices[i] = i;
        }
        const int tie_count = draw_index(&stream, 4);
        for (int t = 0; t < tie_count; t++) {
            ties[t][0] = draw_index(&stream, n);
            ties[t][1] = draw_index(&stream, ties[t][0] + 1);
            tree_join(joined, indices, ties[t][t % 2], ties[t][1 - t % 2]);
        }
        tree_pattern own, wider;
        require(tree_pattern_build(&own, parent, indices, n, &memory) &&
                    tree_pattern_build(&wider, joined, indices, n, &memory),
                "out of memory");
        const tree_part all = {indices, n};
        double dense[MOST * MOST] = {0}, unused[MOST * MOST];
        double *values = draw_matrix(&stream, &wider, unused, &memory);
        tree_copy(&wider, values, &own, draw_matrix(&stream, &own, dense, &memory), all);
        for (int t = 0; t < tie_count; t++) {
            const int i = ties[t][0], j = ties[t][1];
            assert_true(tree_has_entry(&wider, i, j));
            values[tree_entry(&wider, i, j)] += 0.25;
            dense[j * n + i] += 0.25;
        }
        assert_solves_as_dense(&stream, &wider, values, dense, all);
        arena_clear(&memory);
    }
    arena_free(&memory);
}

static void six_by_six_solves_match_dense_ones(void **state)
{
    (void)state;
    random_stream stream = {2};
    for (int draw = 0; draw < 100; draw++) {
        mat6 a;
        double dense[36], x[6], wanted[6];
        int pivots[6];
        draw_numbers(&stream, 1, dense, 36);
        dense[0] = 0; // so that it needs a pivot
        for (int k = 0; k < 36; k++) a.entries[k % 6][k / 6] = dense[k];
        mat6_factor(&a);
        assert_int_equal(LAPACKE_dgetrf_work(LAPACK_COL_MAJOR, 6, 6, dense, 6, pivots), 0);
        draw_numbers(&stream, 1, x, 6);
        memcpy(wanted, x, sizeof x);
        (draw % 2 ? mat6_solve_transposed : mat6_solve)(&a, x);
        LAPACKE_dgetrs_work(LAPACK_COL_MAJOR, draw % 2 ? 'T' : 'N', 6, 1, dense, 6, pivots, wanted,
                            6);
        assert_all_close("x", x, wanted, 6, 1e-11);
    }
}

SUITE(math, cmocka_unit_test(tree_solves_match_dense_ones),
      cmocka_unit_test(six_by_six_solves_match_dense_ones))
