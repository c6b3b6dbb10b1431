// Dense Cholesky factors against products, and the quadratic in a box against brute force.
#include "src/math/box_quadratic.h"
#include "tests/support/draws.h"
#include "tests/support/testing.h"

enum { MOST = 13, MOST_BOXED = 6 };

// A A^T + floor I, where A has `rank` columns.
static void draw_definite(random_stream *stream, int size, int rank, double floor, double *matrix)
{
    double a[MOST][MOST];
    draw_numbers(stream, 1, *a, MOST * MOST);
    for (int i = 0; i < size; i++)
        for (int j = 0; j < size; j++) {
            matrix[i * size + j] = i == j ? floor : 0;
            for (int k = 0; k < rank; k++) matrix[i * size + j] += a[i][k] * a[j][k];
        }
}

static double factor_product(const double *factor, int size, int i, int j)
{
    double sum = 0;
    for (int k = 0; k <= j; k++) sum += factor[i * size + k] * factor[j * size + k];
    return sum;
}

static void the_factor_gives_the_matrix_back_and_solves(void **state)
{
    (void)state;
    random_stream stream = {1};
    for (int size = 0; size <= MOST; size++) {
        double matrix[MOST * MOST], factor[MOST * MOST], x[MOST], b[MOST] = {0};
        draw_definite(&stream, size, size, 0.1, matrix);
        draw_numbers(&stream, 1, x, MOST);
        for (int k = 0; k < size * size; k++) {
            factor[k] = k % size <= k / size ? matrix[k] : NAN; // the upper triangle is not read
            b[k / size] += matrix[k] * x[k % size];
        }
        assert_true(cholesky_factor(factor, size));
        for (int i = 0; i < size; i++)
            for (int j = 0; j <= i; j++)
                assert_close(factor_product(factor, size, i, j), matrix[i * size + j], 1e-14);
        cholesky_solve(factor, size, b);
        assert_all_close("solution", b, x, (size_t)size, 1e-12);
    }
}

static void a_matrix_that_is_not_definite_is_refused(void **state)
{
    (void)state;
    double matrices[][4] = {
        {1, 2, 2, 1}, {1, 1, 1, 1}, {0, 0, 0, 1}, {1, NAN, NAN, 1}, {INFINITY, 0, 0, 1}};
    for (size_t i = 0; i < COUNT(matrices); i++) assert_false(cholesky_factor(matrices[i], 2));
    box_quadratic saddle = {2,
                            (double[]){1, 2, 2, 1},
                            (double[]){1, 1},
                            (double[]){-1, -1},
                            (double[]){1, 1},
                            (double[2]){0},
                            (int[2]){0},
                            0,
                            (double[4]){0},
                            (double[4]){0}};
    assert_false(box_quadratic_solve(&saddle));
}

static double value_of(const box_quadratic *p, const double *x)
{
    double value = 0;
    for (int i = 0; i < p->size; i++) {
        value += p->gradient[i] * x[i];
        for (int j = 0; j < p->size; j++) value += x[i] * p->hessian[i * p->size + j] * x[j] / 2;
    }
    return value;
}

// The least value on one face of the box, or infinity if that lies outside. The digits of `face`
// in base 3 say for each entry: free, on its lower bound, or on its upper.
static double least_on_face(const box_quadratic *p, int face)
{
    const int n = p->size;
    double x[MOST_BOXED], system[MOST_BOXED * MOST_BOXED], b[MOST_BOXED];
    bool is_free[MOST_BOXED];
    for (int i = 0; i < n; i++, face /= 3) {
        is_free[i] = face % 3 == 0;
        x[i] = is_free[i] ? 0 : face % 3 == 1 ? p->lower[i] : p->upper[i];
        if (isinf(x[i])) return INFINITY;
    }
    for (int i = 0; i < n; i++) {
        b[i] = is_free[i] ? -p->gradient[i] : x[i];
        for (int j = 0; j < n; j++) {
            system[i * n + j] = is_free[i] && is_free[j] ? p->hessian[i * n + j] : i == j;
            if (is_free[i]) b[i] -= p->hessian[i * n + j] * x[j];
        }
    }
    assert_true(cholesky_factor(system, n));
    cholesky_solve(system, n, b);
    for (int i = 0; i < n; i++)
        if (b[i] < p->lower[i] || b[i] > p->upper[i]) return INFINITY;
    return value_of(p, b);
}

static void assert_factor_is_of_the_free_rows(const box_quadratic *p)
{
    for (int i = 0, k = 0; i < p->size; i++) {
        assert_true(p->x[i] >= p->lower[i] && p->x[i] <= p->upper[i]);
        if (k < p->free_count && p->free[k] == i)
            k++;
        else
            assert_true(p->x[i] == p->lower[i] || p->x[i] == p->upper[i]);
    }
    for (int i = 0; i < p->free_count; i++)
        for (int j = 0; j <= i; j++)
            assert_close(factor_product(p->factor, p->free_count, i, j),
                         p->hessian[p->free[i] * p->size + p->free[j]], 1e-13);
}

// Half of the matrices are nearly singular. Some bounds are infinite, and some are equal.
static void the_least_in_a_box_is_the_least_over_its_faces(void **state)
{
    (void)state;
    random_stream stream = {2};
    int misses = 0;
    for (int trial = 0; trial < 3000; trial++) {
        const int n = 1 + trial / 2 % MOST_BOXED;
        double hessian[MOST_BOXED * MOST_BOXED], factor[MOST_BOXED * MOST_BOXED];
        double gradient[MOST_BOXED], lower[MOST_BOXED], upper[MOST_BOXED], x[MOST_BOXED];
        draw_definite(&stream, n, trial % 2 ? n : (n + 1) / 2, trial % 2 ? 0.1 : 1e-6, hessian);
        draw_numbers(&stream, 2, gradient, MOST_BOXED);
        draw_numbers(&stream, 2, x, MOST_BOXED);
        for (int i = 0; i < n; i++) {
            const int kind = draw_index(&stream, 10);
            lower[i] = random_between(&stream, -2, 0.5);
            upper[i] =
                kind == 0 ? INFINITY : lower[i] + (kind != 1) * random_between(&stream, 0, 3);
            if (kind == 2) lower[i] = -INFINITY;
        }
        box_quadratic p = {n,
                           hessian,
                           gradient,
                           lower,
                           upper,
                           x,
                           (int[MOST_BOXED]){0},
                           0,
                           factor,
                           (double[2 * MOST_BOXED]){0}};
        assert_true(box_quadratic_solve(&p));
        assert_factor_is_of_the_free_rows(&p);
        double least = INFINITY;
        for (int face = 0; face < (int)pow(3, n); face++)
            least = fmin(least, least_on_face(&p, face));
        if (fabs(value_of(&p, x) - least) <= 1e-8 * (1 + fabs(least))) continue;
        print_error("trial %d, size %d: %.17g, not %.17g\n", trial, n, value_of(&p, x), least);
        misses++;
    }
    assert_int_equal(misses, 0);
}

SUITE(math, cmocka_unit_test(the_factor_gives_the_matrix_back_and_solves),
      cmocka_unit_test(a_matrix_that_is_not_definite_is_refused),
      cmocka_unit_test(the_least_in_a_box_is_the_least_over_its_faces))
