// The vectorised SVD and its adjoint, and the logarithm and exponential in lanes.
#include "adjoint/math/svd.h"
#include "src/math/lanes_exponential.h"
#include "tests/support/lane_numbers.h"

static const double SPECTRA[][3] = {{3, 2, 1},         {1, 1, 1},         {2, 2, 2},
                                    {2, 1, 1},         {2, 2, 1},         {1 + 1e-9, 1, 1 - 1e-9},
                                    {1 + 1e-5, 1, 1},  {1, 1, 1 - 1e-13}, {3, 2, -1},
                                    {1, 1, -1},        {1, 1, 0},         {1, 0, 0},
                                    {0, 0, 0},         {1, 1e-6, 1e-7},   {1e3, 1, 1e-3},
                                    {1e-6, 1e-6, 5e-7}};

static void assert_rotation(const tensor *a, int lane)
{
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            assert_close(triple_dot(a->rows[i], a->rows[j])[lane], i == j, 16 * REAL_EPSILON);
    assert_close(tensor_determinant(a)[lane], 1, 16 * REAL_EPSILON);
}

static void assert_decomposes(const tensor *f, const svd *d, int lane, const double *spectrum)
{
    const double tolerance = 32 * REAL_EPSILON * spectrum[0];
    assert_rotation(&d->u, lane);
    assert_rotation(&d->v, lane);
    tensor rebuilt = {0};
    svd_compose(d, d->sigma, &rebuilt, &rebuilt);
    for (int entry = 0; entry < 9; entry++)
        require(fabs(rebuilt.entries[entry][lane] - f->entries[entry][lane]) <= tolerance,
                "%g %g %g is not rebuilt", spectrum[0], spectrum[1], spectrum[2]);
    for (int i = 0; i < 3; i++)
        require(fabs(d->sigma.at[i][lane] - spectrum[i]) <= tolerance, "%g for %g",
                (double)d->sigma.at[i][lane], spectrum[i]);
}

// In the first rounds the matrices are diagonal, in every order, so that ties are exact.
static void the_svd_is_exact_for_any_spectrum(void **state)
{
    (void)state;
    random_stream stream = {1};
    for (int round = 0; round < 200; round++) {
        tensor f[SVD_BATCH];
        svd d[SVD_BATCH];
        for (int n = 0; n < SVD_BATCH * LANES; n++) {
            const double *spectrum = SPECTRA[(n + round) % COUNT(SPECTRA)];
            double rows[9] = {0};
            for (int i = 0; i < 3; i++)
                rows[4 * ((round < 3 ? i + round : 8 - i - round % 3) % 3)] = spectrum[i];
            if (round >= 6) draw_matrix(&stream, vec3_load(spectrum), rows);
            for (int entry = 0; entry < 9; entry++)
                f[n / LANES].entries[entry][n % LANES] = (real)rows[entry];
        }
        svd_compute(f, d, SVD_BATCH);
        for (int n = 0; n < SVD_BATCH * LANES; n++)
            assert_decomposes(&f[n / LANES], &d[n / LANES], n % LANES,
                              SPECTRA[(n + round) % COUNT(SPECTRA)]);
    }
}

// Both matrices of f_i = sigma_i^2 + det F, whose divided differences are sigma_i + sigma_j.
static void functions_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    (void)context;
    tensor f, both = {0}, left, both_bar, left_bar, turned = {0}, f_bar = {0};
    svd d;
    lanes_fill(f.entries, x, 9);
    svd_compute(&f, &d, 1);
    triple values, slopes;
    for (int i = 0; i < 3; i++) {
        values.at[i] = d.sigma.at[i] * d.sigma.at[i] + triple_product(d.sigma);
        slopes.at[i] = d.sigma.at[NEXT(i)] + d.sigma.at[LAST(i)];
    }
    svd_compose(&d, values, &both, &both);
    svd_compose_left(&d, values, &left);
    weigh_lanes(l, both.entries, both_bar.entries, 9);
    weigh_symmetric(l, &left, &left_bar);

    const triple inverse_sums = svd_inverse_sums(&d);
    const triple values_bar = triple_scale_add(
        lanes_splat(1), svd_compose_adjoint(&d, inverse_sums, values, slopes, &both_bar, &turned),
        svd_compose_left_adjoint(&d, inverse_sums, slopes, &left_bar, &turned));
    for (int i = 0; i < 3; i++)
        turned.at[i][i] = 2 * d.sigma.at[i] * values_bar.at[i] +
                          triple_sum(values_bar) * d.sigma.at[NEXT(i)] * d.sigma.at[LAST(i)];
    svd_adjoint(&d, &turned, &f_bar);
    add_first_lanes(x_bar, f_bar.entries, 9);
}

static void the_adjoint_is_right_at_repeated_values(void **state)
{
    (void)state;
    SKIP_IN_SINGLE_PRECISION();
    random_stream stream = {2};
    for (int k = 0; k < 9; k++) {
        double x[9] = {SPECTRA[k][2], 0, 0, 0, SPECTRA[k][0], 0, 0, 0, SPECTRA[k][1]};
        assert_adjoint(&(adjoint_check){"diagonal", functions_pair, .x = x, .count = 9});
        draw_matrix(&stream, vec3_load(SPECTRA[k]), x);
        assert_adjoint(&(adjoint_check){"turned", functions_pair, .x = x, .count = 9});
    }
}

static void logarithms_and_exponentials_match_the_c_library(void **state)
{
    (void)state;
    random_stream stream = {3};
    for (int round = 0; round < 2000; round++) {
        const real x = (real)(random_between(&stream, -60, 60) * pow(10, -(round % 8))),
                   y = (real)exp(x);
        require(fabs(lanes_exp(lanes_splat(x))[0] / exp(x) - 1) <= 3 * REAL_EPSILON, "exp %g",
                (double)x);
        require(fabs(lanes_log(lanes_splat(y))[0] - log(y)) <= 3 * REAL_EPSILON * fabs(log(y)),
                "log %g", (double)y);
        const double slope = lanes_exp_slope(lanes_splat(y), lanes_splat(1), lanes_splat(x))[0];
        require(fabs(slope * x / expm1(x) - 1) <= 30 * REAL_EPSILON, "slope %g", (double)x);
    }
    assert_true(lanes_exp(LANES_ZERO)[0] == 1 && lanes_log(lanes_splat(1))[0] == 0);
}

SUITE(math, cmocka_unit_test(the_svd_is_exact_for_any_spectrum),
      cmocka_unit_test(the_adjoint_is_right_at_repeated_values),
      cmocka_unit_test(logarithms_and_exponentials_match_the_c_library))
