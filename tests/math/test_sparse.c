#include "src/math/sparse_solver.h"
#include "tests/support/allocator.h"
#include "tests/support/draws.h"
#include "tests/support/testing.h"

// A lattice of cubes, each cut into six tetrahedra, with scrambled numbers for its nodes.
typedef struct {
    arena memory;
    sparse_pattern pattern;
    clique_list cells;
    uint8_t *held;
    size_t length, stride;
    double *values, *b, *x;
} problem;

static void make_lattice(problem *p, const int sides[3], int width, bool is_symmetric)
{
    static const int paths[6][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2},
                                    {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    const int count = sides[0] * sides[1] * sides[2], steps[3] = {1, sides[0], sides[0] * sides[1]};
    *p = (problem){.pattern = {count, width, .is_symmetric = is_symmetric},
                   .stride = width == 1 ? 1 : WIDE_LANES};
    int *nodes = ARENA_ARRAY(&p->memory, int, 24 * count), *next = nodes;
    for (int node = 0; node < count; node++) {
        bool is_corner = true;
        for (int a = 0; a < 3; a++) is_corner &= node / steps[a] % sides[a] < sides[a] - 1;
        for (int path = 0; is_corner && path < 6; path++)
            for (int k = 0, at = node; k < 4; at += steps[paths[path][k++ % 3]])
                *next++ = (int)(at * 7919L % count);
    }
    p->cells = (clique_list){nodes, 4, (int)(next - nodes) / 4};
    assert_true(sparse_pattern_fill(&p->pattern, &p->cells, 1, &p->memory));
    p->length = sparse_vector_length(&p->pattern);
    p->values = ARENA_ZEROED(&p->memory, double, sparse_length(&p->pattern));
    p->b = ARENA_ZEROED(&p->memory, double, p->length);
    p->x = ARENA_ZEROED(&p->memory, double, p->length);
    p->held = ARENA_ZEROED(&p->memory, uint8_t, count);
    random_stream stream = {3};
    for (int node = 0; node < count; node++) {
        draw_numbers(&stream, 1, p->b + p->stride * (size_t)node, (size_t)width);
        if (node % 11 == 0) p->held[node] = (uint8_t)draw_index(&stream, 8);
    }
}

static void add_number(problem *p, int row, int column, double value)
{
    const int width = p->pattern.width;
    if (p->pattern.is_symmetric && row / width > column / width) return;
    const int entry = sparse_entry(&p->pattern, row / width, column / width);
    assert_int_equal(p->pattern.columns[entry], column / width);
    p->values[(entry * width + row % width) * width + column % width] += value;
}

// Each cell adds g g^T + twist (g h^T - h g^T), where neither g nor h feels a translation.
static void assemble(problem *p, double mass, double twist)
{
    const int width = p->pattern.width;
    random_stream stream = {5};
    memset(p->values, 0, sparse_length(&p->pattern) * sizeof *p->values);
    for (int i = 0; i < p->pattern.node_count * width; i++) add_number(p, i, i, mass);
    for (int cell = 0; cell < p->cells.count; cell++) {
        double g[12] = {0}, h[12] = {0};
        int rows[12];
        draw_numbers(&stream, 1, g, 3 * (size_t)width);
        draw_numbers(&stream, 1, h, 3 * (size_t)width);
        for (int i = 0; i < 3 * width; i++) {
            g[3 * width + i % width] -= g[i];
            h[3 * width + i % width] -= h[i];
        }
        for (int i = 0; i < 4 * width; i++)
            rows[i] = p->cells.nodes[4 * cell + i / width] * width + i % width;
        for (int i = 0; i < 4 * width; i++)
            for (int j = 0; j < 4 * width; j++)
                add_number(p, rows[i], rows[j], g[i] * g[j] + twist * (g[i] * h[j] - h[i] * g[j]));
    }
}

static sparse_solver *solver_for(problem *p, sparse_method method)
{
    const sparse_plan *plan = sparse_plan_new(&p->pattern, p->held, method, &p->memory);
    require(plan, "no plan");
    sparse_solver *solver = sparse_solver_new(plan, &p->memory);
    require(solver, "no solver");
    sparse_solver_load(solver, p->values, 1);
    return solver;
}

static void assert_solves(problem *p, sparse_solver *solver, sparse_request request)
{
    assert_int_equal(sparse_solve(solver, &request, p->b, p->x), SPARSE_SOLVED);
    double *product = ARENA_ARRAY(&p->memory, double, p->length), square = 0, size = 0;
    sparse_multiply(&p->pattern, p->values, request.is_transposed, p->x, product);
    for (size_t i = 0; i < p->length; i++) {
        if (i % p->stride == 3 || p->held[i / p->stride] >> i % p->stride & 1) {
            require(p->x[i] == 0, "entry %zu is held", i);
            continue;
        }
        square += pow(product[i] - p->b[i], 2);
        size += p->b[i] * p->b[i];
    }
    require(sqrt(square / size) <= request.tolerance, "a residual of %g", sqrt(square / size));
}

static const int small[3] = {5, 4, 3};

static void products_agree_in_either_storage(void **state)
{
    (void)state;
    for (int width = 1; width <= 3; width += 2) {
        problem half, full;
        make_lattice(&half, small, width, true);
        make_lattice(&full, small, width, false);
        assert_int_equal(full.pattern.starts[60], 2 * half.pattern.starts[60] - 60);
        assemble(&half, 1, 0);
        sparse_multiply(&half.pattern, half.values, false, half.b, half.x);
        // The mean of a matrix and its transpose has no twist.
        assemble(&full, 1, 2);
        double *other = ARENA_ARRAY(&full.memory, double, full.length);
        sparse_multiply(&full.pattern, full.values, false, full.b, full.x);
        sparse_multiply(&full.pattern, full.values, true, full.b, other);
        assert_true(fabs(other[1] - full.x[1]) > 1e-3);
        for (size_t i = 0; i < full.length; i++) other[i] = (other[i] + full.x[i]) / 2;
        assert_all_close("product", other, half.x, half.length, 1e-13);
        arena_free(&half.memory);
        arena_free(&full.memory);
    }
}

static void check_method(problem *p, sparse_method method)
{
    assemble(p, 0.3, 0);
    sparse_solver *solver = solver_for(p, method);
    assert_solves(p, solver, (sparse_request){.tolerance = 1e-3});
    assert_solves(p, solver, (sparse_request){.tolerance = 1e-13});
    const long requests = allocator_requests();
    sparse_solver_load(solver, p->values, 1);
    assert_int_equal(sparse_solve(solver, &(sparse_request){0}, p->b, p->x), SPARSE_SOLVED);
    assert_int_equal(allocator_requests(), requests);
    assert_int_equal(sparse_solver_work(solver).factorisations,
                     method == SPARSE_CHOLMOD && sparse_has_cholmod());

    // Indefinite with a positive diagonal, and then without.
    const double masses[] = {-0.11, -3};
    for (int i = 0; i < 2; i++) {
        assemble(p, p->pattern.width == 1 ? 7 * masses[i] : 3 * masses[i], 0);
        sparse_solver_load(solver, p->values, 1);
        assert_int_equal(sparse_solve(solver, &(sparse_request){.tolerance = 1e-10}, p->b, p->x),
                         SPARSE_INDEFINITE);
        assert_solves(p, solver, (sparse_request){1e-11, .may_be_indefinite = true});
    }
    assemble(p, 0.3, 0);
    sparse_solver_load(solver, p->values, 1);
    assert_solves(p, solver, (sparse_request){.tolerance = 1e-13});
    assert_int_equal(sparse_solver_work(solver).iterations == 0,
                     method == SPARSE_CHOLMOD && sparse_has_cholmod());

    // No factorisation without pivoting survives a diagonal of zeros. With blocks, each of which
    // has a low rank, that makes the matrix singular.
    for (int node = 0, area = p->pattern.width * p->pattern.width; node < 60; node++)
        for (int i = 0; i < area; i++) p->values[p->pattern.starts[node] * area + i] = 0;
    sparse_solver_load(solver, p->values, 1);
    const sparse_request request = {1e-11, .may_be_indefinite = true};
    if (p->pattern.width == 1)
        assert_solves(p, solver, request);
    else if (method == SPARSE_PCG)
        assert_int_equal(sparse_solve(solver, &request, p->b, p->x), SPARSE_INDEFINITE);
}

static void every_method_solves_definite_and_indefinite_systems(void **state)
{
    (void)state;
    for (int width = 1; width <= 3; width += 2) {
        problem p;
        make_lattice(&p, small, width, true);
        for (sparse_method method = 0; method <= SPARSE_GAUSS_SEIDEL; method++)
            check_method(&p, method);
        arena_free(&p.memory);
    }
}

// The small ones get complete factors, and so need one iteration.
static void unsymmetric_systems_are_solved_both_ways(void **state)
{
    (void)state;
    for (int kind = 0; kind < 3; kind++) {
        problem p;
        make_lattice(&p, kind < 2 ? small : (int[]){20, 20, 20}, kind == 1 ? 3 : 1, false);
        assemble(&p, 0.01, kind < 2 ? 5 : 2);
        sparse_solver *solver = solver_for(&p, SPARSE_CHOLMOD);
        assert_solves(&p, solver, (sparse_request){.tolerance = 1e-12});
        assert_solves(&p, solver, (sparse_request){1e-12, .is_transposed = true});
        assert_int_equal(sparse_solver_work(solver).iterations == 2, kind < 2);
        assert_int_equal(sparse_solver_work(solver).factorisations, 1);
        arena_free(&p.memory);
    }
}

static void extreme_systems_get_their_outcomes(void **state)
{
    (void)state;
    const sparse_request request = {1e-10, .may_be_indefinite = true};
    for (int kind = 0; kind < 3; kind++) {
        const sparse_method method = kind == 1 ? SPARSE_CHOLMOD : SPARSE_PCG;
        problem p;
        make_lattice(&p, small, 1, kind < 2);
        assemble(&p, 1, 0);
        sparse_solver *solver = solver_for(&p, method);
        double b[60] = {0}, x[60];
        assert_int_equal(sparse_solve(solver, &request, b, x), SPARSE_SOLVED);
        assert_same_bits("zero", x, b, 60);
        assert_solves(&p, solver, request);
        for (int i = 0; i < 60; i++) b[i] = ldexp(p.b[i], -900), p.x[i] = ldexp(p.x[i], -900);
        assert_int_equal(sparse_solve(solver, &request, b, x), SPARSE_SOLVED);
        assert_same_bits("tiny", x, p.x, 60);
        b[1] = NAN;
        assert_int_equal(sparse_solve(solver, &request, b, x), SPARSE_UNCONVERGED);

        p.values[sparse_diagonal_entry(&p.pattern, 1)] = NAN;
        sparse_solver_load(solver, p.values, 1);
        assert_int_not_equal(sparse_solve(solver, &request, p.b, x), SPARSE_SOLVED);
        assemble(&p, 0, 0);
        memset(p.held, 0, 60);
        assert_int_not_equal(sparse_solve(solver_for(&p, method), &request, p.b, x), SPARSE_SOLVED);
        for (int i = 0; i < 60; i++) assert_true(isfinite(x[i]));
        memset(p.held, 1, 60);
        assert_int_equal(sparse_solve(solver_for(&p, method), &request, p.b, x), SPARSE_SOLVED);
        arena_free(&p.memory);
    }
}

// Large enough for several slices, and for CHOLMOD's dense blocks.
static void threads_and_earlier_solves_change_no_bit(void **state)
{
    (void)state;
    problem p;
    make_lattice(&p, (int[]){130, 6, 6}, 3, true);
    assemble(&p, 1, 0);
    double *again = ARENA_ARRAY(&p.memory, double, p.length);
    for (sparse_method method = SPARSE_PCG; method <= SPARSE_CHOLMOD; method++) {
        sparse_solver *solver = solver_for(&p, method);
        assert_solves(&p, solver, (sparse_request){1e-6, .threads = 1});
        sparse_solver_load(solver, p.values, 3);
        assert_int_equal(sparse_solve(solver, &(sparse_request){1e-6, .threads = 3}, p.b, again),
                         SPARSE_SOLVED);
        assert_same_bits("solution", again, p.x, p.length);
    }
    assemble(&p, -0.5, 0);
    sparse_solver *solver = solver_for(&p, SPARSE_CHOLMOD);
    if (sparse_has_cholmod()) {
        assert_solves(&p, solver, (sparse_request){1e-8, .may_be_indefinite = true});
        assert_int_equal(sparse_solver_work(solver).iterations, 0);
    }
    assert_int_equal(sparse_factor_cost(&p.pattern, p.held) < 1000, sparse_has_cholmod());
    arena_free(&p.memory);
}

static void it_factors_once_its_patience_is_spent(void **state)
{
    (void)state;
    if (!sparse_has_cholmod()) skip();
    problem p;
    make_lattice(&p, (int[]){12, 3, 3}, 3, true);
    assemble(&p, 1, 0);
    sparse_solver *solver = solver_for(&p, SPARSE_CHOLMOD);
    assert_solves(&p, solver, (sparse_request){1e-10, .patience = 1000});
    const sparse_work patient = sparse_solver_work(solver);
    assert_true(patient.iterations > 2 && patient.factorisations == 0);
    assert_solves(&p, solver, (sparse_request){1e-10, .patience = 2});
    assert_int_equal(sparse_solver_work(solver).iterations, patient.iterations + 2);
    assert_int_equal(sparse_solver_work(solver).factorisations, 1);
    arena_free(&p.memory);
}

static void an_amended_matrix_gives_the_bits_of_a_loaded_one(void **state)
{
    (void)state;
    for (int k = 0; k < 6; k++) {
        problem p;
        make_lattice(&p, small, k % 2 ? 3 : 1, true);
        assemble(&p, 1, 0);
        const sparse_method method = k < 2 ? SPARSE_PCG : SPARSE_CHOLMOD;
        const sparse_request request = {1e-10, .patience = k < 4 ? 1000 : 0};
        sparse_solver *solver = solver_for(&p, method);
        assert_solves(&p, solver, request);
        bool is_changed[60] = {0};
        for (int node = 4; node < 60; node += 9) {
            is_changed[node] = true;
            add_number(&p, node * p.pattern.width, node * p.pattern.width, 50);
        }
        sparse_solver_amend(solver, p.values, is_changed, 1);
        assert_solves(&p, solver, request);
        const double *amended = arena_copy(&p.memory, p.x, p.length * sizeof *p.x);
        assert_solves(&p, solver_for(&p, method), request);
        assert_memory_equal(amended, p.x, p.length * sizeof *p.x);
        arena_free(&p.memory);
    }
}

SUITE(math, cmocka_unit_test(an_amended_matrix_gives_the_bits_of_a_loaded_one),
      cmocka_unit_test(it_factors_once_its_patience_is_spent),
      cmocka_unit_test(products_agree_in_either_storage),
      cmocka_unit_test(every_method_solves_definite_and_indefinite_systems),
      cmocka_unit_test(unsymmetric_systems_are_solved_both_ways),
      cmocka_unit_test(extreme_systems_get_their_outcomes),
      cmocka_unit_test(threads_and_earlier_solves_change_no_bit))
