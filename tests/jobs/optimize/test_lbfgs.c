#include <math.h>

#include "src/jobs/lbfgs.h"
#include "tests/support/testing.h"

typedef struct {
    double cliff; // no value where |y| is above it
    long calls, stop_at, fail_at;
} valley;

static pb_status rosenbrock(void *context, const double *x, double *gradient, lbfgs_answer *answer,
                            pb_error *error)
{
    valley *v = context;
    if (++v->calls == v->fail_at) return error_set(error, PB_ERROR_ORDER, "refused");
    const double across = x[1] - x[0] * x[0], along = 1 - x[0];
    answer->value = 100 * across * across + along * along;
    gradient[0] = -400 * across * x[0] - 2 * along;
    gradient[1] = 200 * across;
    answer->has_diverged = fabs(x[1]) > v->cliff;
    answer->wants_stop = v->calls == v->stop_at;
    return PB_OK;
}

static const double LOW[] = {-INFINITY, -INFINITY}, HIGH[] = {INFINITY, INFINITY};

static lbfgs_problem problem_of(valley *v)
{
    return (lbfgs_problem){2, LOW, HIGH, 500, 1e-12, 100, rosenbrock, v};
}

static void backs_off_from_points_without_a_value(void **state)
{
    (void)state;
    valley v = {.cliff = 1.1};
    const lbfgs_problem problem = problem_of(&v);
    double x[] = {-1.2, 1};
    lbfgs_outcome outcome;
    assert_ok(lbfgs_minimize(&problem, x, &outcome, &error));
    assert_true(outcome.has_converged && outcome.diverged > 0);
    assert_all_close("x", x, (double[]){1, 1}, 2, 1e-6);

    x[1] = 2;
    assert_ok(lbfgs_minimize(&problem, x, &outcome, &error));
    assert_true(isinf(outcome.value) && outcome.evaluations == 1);
}

static void ends_on_a_bound(void **state)
{
    (void)state;
    valley v = {.cliff = INFINITY};
    lbfgs_problem problem = problem_of(&v);
    problem.upper = (double[]){0.5, INFINITY};
    double x[] = {3, 3};
    lbfgs_outcome outcome;
    assert_ok(lbfgs_minimize(&problem, x, &outcome, &error));
    assert_all_close("x", x, (double[]){0.5, 0.25}, 2, 1e-8);
}

static void stops_and_fails_at_once(void **state)
{
    (void)state;
    valley v = {.cliff = INFINITY, .stop_at = 12};
    const lbfgs_problem problem = problem_of(&v);
    double x[] = {-1.2, 1};
    lbfgs_outcome outcome;
    assert_ok(lbfgs_minimize(&problem, x, &outcome, &error));
    assert_true(outcome.was_stopped && v.calls == 12 && outcome.value < 24.2);

    v = (valley){.cliff = INFINITY, .fail_at = 3};
    assert_fails(lbfgs_minimize(&problem, x, &outcome, &error), PB_ERROR_ORDER, "refused");
    assert_int_equal(v.calls, 3);
}

SUITE(lbfgs, cmocka_unit_test(backs_off_from_points_without_a_value),
      cmocka_unit_test(ends_on_a_bound), cmocka_unit_test(stops_and_fails_at_once))
