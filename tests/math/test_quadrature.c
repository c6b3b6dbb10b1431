#include "src/math/quadrature.h"
#include "src/math/vec3.h"
#include "tests/support/testing.h"

// The rule's sum for x^i y^j z^k, over the integral, less 1.
static double monomial_error(quadrature_rule rule, quadrature_domain domain, const int powers[3])
{
    double sum = 0, exact = 1;
    for (const quadrature_point *p = rule.points; p < rule.points + rule.count; p++)
        sum += p->weight * pow(p->at[0], powers[0]) * pow(p->at[1], powers[1]) *
               pow(p->at[2], powers[2]);
    for (int axis = 0; axis < 3; axis++)
        exact *= domain.is_simplex ? tgamma(powers[axis] + 1) : 1.0 / (powers[axis] + 1);
    if (domain.is_simplex)
        exact /= tgamma(powers[0] + powers[1] + powers[2] + domain.dimension + 1);
    return fabs(sum / exact - 1);
}

static double worst_error(quadrature_rule rule, quadrature_domain domain, int degree)
{
    double worst = 0;
    for (int k = 0; k <= (domain.dimension > 2 ? degree : 0); k++)
        for (int j = 0; j <= (domain.dimension > 1 ? degree - k : 0); j++)
            worst = larger(worst, monomial_error(rule, domain, (int[]){degree - j - k, j, k}));
    return worst;
}

static void assert_degree(quadrature_family family, int order, quadrature_domain domain, int degree)
{
    arena memory = {0};
    const quadrature_rule rule =
        quadrature_make((quadrature_choice){family, order, 0}, domain, &memory);
    for (int k = 0; k <= degree + 1; k++) {
        const double error = worst_error(rule, domain, k);
        require(k <= degree ? error < 3e-14 : error > 1e-9,
                "family %d of order %d in %d dimensions (simplex: %d) errs by %g at degree %d",
                family, order, domain.dimension, domain.is_simplex, error, k);
    }
    arena_free(&memory);
}

static void each_rule_is_exact_to_its_degree_and_no_further(void **state)
{
    (void)state;
    for (int shape = 0; shape < 6; shape++) {
        const quadrature_domain domain = {1 + shape / 2, shape % 2};
        const bool is_pointed = domain.is_simplex && domain.dimension > 1;
        assert_degree(QUADRATURE_TRAPEZOID, 0, domain, 1);
        assert_degree(QUADRATURE_SIMPSON, 0, domain, 3 - is_pointed);
        assert_degree(QUADRATURE_BOOLE, 0, domain, 5 - is_pointed);
        assert_degree(QUADRATURE_SEVEN_POINT, 0, domain, 7 - is_pointed);
        for (int count = 1; count <= (domain.dimension == 3 ? 4 : 8); count++)
            assert_degree(QUADRATURE_GAUSS, count, domain, 2 * count - 1);
        static const int symmetric[] = {0, 1, 2, 5, 5, 5, 7};
        for (int degree = 1; degree <= 6; degree++)
            assert_degree(QUADRATURE_SIMPLEX, degree, domain,
                          is_pointed ? symmetric[degree] : degree | 1);
    }
}

static void newton_cotes_has_the_known_weights(void **state)
{
    (void)state;
    static const double wanted[4][8] = {
        {2, 1, 1}, {6, 1, 4, 1}, {90, 7, 32, 12, 32, 7}, {840, 41, 216, 27, 272, 27, 216, 41}};
    arena memory = {0};
    for (int k = 0; k < 4; k++) {
        const quadrature_rule rule =
            quadrature_make((quadrature_choice){.family = QUADRATURE_TRAPEZOID + k},
                            (quadrature_domain){1, false}, &memory);
        assert_int_equal(rule.count, k ? 2 * k + 1 : 2);
        for (int p = 0; p < rule.count; p++)
            assert_close(rule.points[p].weight, wanted[k][p + 1] / wanted[k][0], 1e-15);
    }
    arena_free(&memory);
}

static void gauss_takes_any_order(void **state)
{
    (void)state;
    arena memory = {0};
    for (int dimension = 1; dimension <= 3; dimension++) {
        const int count = dimension == 1 ? 500 : dimension == 2 ? 64 : 20;
        const quadrature_domain domain = {dimension, true};
        const quadrature_rule rule =
            quadrature_make((quadrature_choice){QUADRATURE_GAUSS, count, 0}, domain, &memory);
        for (int p = 1; p < count; p++)
            assert_true(rule.points[p].at[0] > rule.points[p - 1].at[0]);
        assert_close(monomial_error(rule, domain, (int[3]){0}), 0, 1e-13);
        assert_close(monomial_error(rule, domain, (int[3]){dimension > 1 ? 2 * count - 1 : 150}), 0,
                     1e-12);
    }
    arena_free(&memory);
}

// The root mean square over seeds.
static double monte_carlo_error(quadrature_domain domain, int samples)
{
    enum { SEEDS = 100 };
    arena memory = {0};
    double sum = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        const quadrature_choice choice = {QUADRATURE_MONTE_CARLO, samples, seed};
        const int powers[3] = {1, domain.dimension > 1, domain.dimension > 2};
        sum += pow(monomial_error(quadrature_make(choice, domain, &memory), domain, powers), 2);
        arena_clear(&memory);
    }
    arena_free(&memory);
    return sqrt(sum / SEEDS);
}

static void monte_carlo_errs_by_the_inverse_root_of_its_samples(void **state)
{
    (void)state;
    for (int shape = 1; shape < 6; shape++) {
        const quadrature_domain domain = {1 + shape / 2, shape % 2};
        const double ratio = monte_carlo_error(domain, 1000) / monte_carlo_error(domain, 10);
        assert_close(log(ratio) / log(100), -0.5, 0.04);
    }
}

SUITE(math, cmocka_unit_test(each_rule_is_exact_to_its_degree_and_no_further),
      cmocka_unit_test(newton_cotes_has_the_known_weights), cmocka_unit_test(gauss_takes_any_order),
      cmocka_unit_test(monte_carlo_errs_by_the_inverse_root_of_its_samples))
