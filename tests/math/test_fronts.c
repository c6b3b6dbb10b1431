#include "src/math/fronts.h"
#include "tests/support/draws.h"
#include "tests/support/testing.h"

typedef struct {
    arena memory, scratch;
    sparse_pattern pattern;
    uint8_t *held;
    double *values;
    front_plan plan;
} problem;

// Springs between the neighbours of a lattice, between some far nodes, and from many to each hub.
// Every `gap`th layer joins no other.
static void make_problem(problem *p, int side, int gap, int far_count, int hub_count)
{
    random_stream stream = {3};
    const int lattice = side * side * side, count = lattice + hub_count;
    *p = (problem){.pattern = {count, 3, .is_symmetric = true}};
    int *ends = ARENA_ARRAY(&p->memory, int, 2 * ((3 + hub_count) * lattice + far_count)),
        pairs = 0;
    for (int node = 0; node < lattice; node++) {
        for (int step = 1, axis = 0; axis < 3; step *= side, axis++) {
            const int next = node / step % side + 1;
            if (next == side || (axis == 2 && next % gap == 0)) continue;
            ends[2 * pairs] = node, ends[2 * pairs++ + 1] = node + step;
        }
        for (int hub = 0; hub < hub_count && node % 5 == 0; hub++)
            ends[2 * pairs] = node, ends[2 * pairs++ + 1] = lattice + hub;
    }
    for (int k = 0; k < 2 * far_count; k++)
        ends[2 * pairs + k] = (int)random_between(&stream, 0, lattice);
    assert_true(sparse_pattern_fill_in(&p->pattern, &(clique_list){ends, 2, pairs + far_count}, 1,
                                       &p->memory, &p->scratch));
    p->held = ARENA_ZEROED(&p->memory, uint8_t, count);
    p->values = ARENA_ZEROED(&p->memory, double, sparse_length(&p->pattern));
    for (int row = 0; row < count; row++) {
        p->held[row] = row % 11 == 3 ? (uint8_t)(row % 8) : 0;
        const vec3 d = draw_vector(&stream, 1);
        sparse_add_rows(p->values, p->pattern.starts[row], d[0] * d, d[1] * d, d[2] * d);
        sparse_add_diagonal(&p->pattern, row, wide_splat(0.1), p->values);
        for (int e = p->pattern.starts[row] + 1; e < p->pattern.starts[row + 1]; e++) {
            draw_numbers(&stream, 1, p->values + 9 * (size_t)e, 9);
            sparse_add_diagonal(&p->pattern, row, wide_splat(3), p->values);
            sparse_add_diagonal(&p->pattern, p->pattern.columns[e], wide_splat(3), p->values);
        }
    }
    assert_true(
        front_plan_make(&p->pattern, p->held, hub_count, &p->memory, &p->scratch, &p->plan));
}

static void free_problem(problem *p)
{
    arena_free(&p->memory);
    arena_free(&p->scratch);
}

static void check_solve(int side, int gap, int far_count, int hub_count)
{
    problem p;
    make_problem(&p, side, gap, far_count, hub_count);
    const int count = p.pattern.node_count;
    random_stream stream = {4};
    vec3 *b = ARENA_ARRAY(&p.memory, vec3, 3 * count), *x = b + count, *product = x + count;
    double *factor = ARENA_ARRAY(&p.memory, double, p.plan.length);
    for (int is_indefinite = 0; is_indefinite < 2; is_indefinite++) {
        for (int i = 0; i < count; i++) x[i] = b[i] = draw_vector(&stream, 1);
        assert_true(fronts_factor(&p.plan, p.values, is_indefinite, &p.scratch, factor));
        assert_true(fronts_solve(&p.plan, factor, &p.scratch, x));
        sparse_multiply(&p.pattern, p.values, false, (double *)x, (double *)product);
        for (int i = 0; i < count; i++)
            for (int axis = 0; axis < 3; axis++)
                assert_true(p.held[i] >> axis & 1 ? x[i][axis] == 0
                                                  : fabs(product[i][axis] - b[i][axis]) < 1e-13);
        for (int i = 0; i < count; i += 7) p.values[9 * (size_t)p.pattern.starts[i]] = -30;
        assert_false(fronts_factor(&p.plan, p.values, false, &p.scratch, factor));
    }
    free_problem(&p);
}

static void lattices_with_pieces_far_pairs_and_hubs_are_solved(void **state)
{
    (void)state;
    check_solve(1, 9, 0, 0);
    check_solve(2, 1, 0, 2);
    check_solve(7, 9, 0, 0);
    check_solve(8, 3, 0, 0);
    check_solve(8, 2, 40, 4);
}

// Nested dissection takes n^2 operations on a cube of n nodes, and a band n^(7/3).
static void the_work_is_that_of_nested_dissection(void **state)
{
    (void)state;
    problem small, large;
    make_problem(&small, 10, 99, 0, 2);
    make_problem(&large, 20, 99, 0, 2);
    assert_true(large.plan.operations < 80 * small.plan.operations);
    free_problem(&small);
    free_problem(&large);
}

SUITE(math, cmocka_unit_test(lattices_with_pieces_far_pairs_and_hubs_are_solved),
      cmocka_unit_test(the_work_is_that_of_nested_dissection))
