// The ladder's verdicts on functions whose slopes are known.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>

#include "src/jobs/ladder.h"
#include "src/jobs/random.h"

#define NOISE 1e-14

typedef struct {
    double (*function)(double);
    double claim, noise;
    bool one_sided;
    random_stream stream;
} trial;

static pb_status evaluate(void *context, const double t[2], double change[2])
{
    trial *given = context;
    for (int i = 0; i < 2; i++) {
        assert_true(fabs(t[i]) <= LADDER_REACH && (t[i] > 0 || !given->one_sided));
        change[i] = given->function(t[i]) - given->function(0) +
                    random_between(&given->stream, -given->noise, given->noise);
    }
    return PB_OK;
}

// The verdict must hold whatever the noise happens to be.
static void expect(pb_verdict verdict, trial given)
{
    if (given.noise == 0) given.noise = NOISE;
    const ladder_problem problem = {evaluate,          &given, given.one_sided, given.claim,
                                    fabs(given.claim), 1,      given.noise};
    for (unsigned seed = 0; seed < 200; seed++) {
        given.stream = random_start(seed, PURPOSE_NOISE, "ladder");
        ladder_result result;
        assert_int_equal(ladder_judge(&problem, &result), PB_OK);
        assert_int_equal(result.verdict, verdict);
    }
}

static double steep(double t)
{
    return sin(1e5 * t + 1);
}

static double faint(double t)
{
    return 1e-6 * exp(t);
}

static double kinked(double t)
{
    return t + fmax(t, 0);
}

static double kinked_nearby(double t)
{
    return t + fmax(t - 3e-8, 0);
}

// Two kinks that nearly cancel: both slopes are near 1, and a true subgradient is 0.
static double kinked_twice(double t)
{
    return 1.02 * fmax(t, 0) + fmin(t, 0);
}

static double saturating(double t)
{
    return t + fmin(fmax(5 * t, -1e-9), 1e-9);
}

static double jumping(double t)
{
    return t + (t > 0 ? 1e-3 : 0);
}

static double chaotic(double t)
{
    return t + 1e-8 * sin(1e18 * t);
}

// Round-off alone moves it across its whole range.
static double scrambled(double t)
{
    return sin(1e12 * t + 1);
}

static double failing_far_out(double t)
{
    return fabs(t) > 2e-7 ? NAN : exp(t);
}

static double failing(double t)
{
    return t < 0 ? NAN : t;
}

static void right_claims_are_right(void **state)
{
    (void)state;
    expect(PB_VERDICT_RIGHT, (trial){.function = exp, .claim = 1});
    expect(PB_VERDICT_RIGHT, (trial){.function = exp, .claim = 1, .noise = 1e-8});
    expect(PB_VERDICT_RIGHT, (trial){.function = steep, .claim = 1e5 * cos(1)});
    expect(PB_VERDICT_RIGHT, (trial){.function = faint, .claim = 1e-6});
    expect(PB_VERDICT_RIGHT, (trial){.function = kinked_nearby, .claim = 1});
    expect(PB_VERDICT_RIGHT, (trial){.function = saturating, .claim = 6});
    expect(PB_VERDICT_RIGHT, (trial){.function = failing_far_out, .claim = 1});
}

static void an_error_of_one_percent_or_a_zero_is_wrong(void **state)
{
    (void)state;
    const double factors[] = {1.01, 0.99, 0, -1, 1e20};
    for (size_t i = 0; i < sizeof factors / sizeof *factors; i++) {
        expect(PB_VERDICT_WRONG, (trial){.function = exp, .claim = factors[i]});
        expect(PB_VERDICT_WRONG, (trial){.function = steep, .claim = factors[i] * 1e5 * cos(1)});
        expect(PB_VERDICT_WRONG, (trial){.function = faint, .claim = factors[i] * 1e-6});
        expect(PB_VERDICT_WRONG, (trial){.function = kinked_nearby, .claim = factors[i]});
        expect(PB_VERDICT_WRONG, (trial){.function = failing_far_out, .claim = factors[i]});
    }
    expect(PB_VERDICT_WRONG, (trial){.function = cos, .claim = 1e-3});
}

static void a_bound_has_a_one_sided_slope(void **state)
{
    (void)state;
    expect(PB_VERDICT_RIGHT, (trial){.function = kinked, .claim = 2, .one_sided = true});
    expect(PB_VERDICT_RIGHT, (trial){.function = steep, .claim = 1e5 * cos(1), .one_sided = true});
    expect(PB_VERDICT_WRONG, (trial){.function = fabs, .claim = 0, .one_sided = true});
    expect(PB_VERDICT_NON_SMOOTH, (trial){.function = jumping, .claim = 1, .one_sided = true});
}

static void no_claim_at_a_kink_is_right_or_wrong(void **state)
{
    (void)state;
    for (int halves = 0; halves <= 4; halves++) {
        expect(PB_VERDICT_NON_SMOOTH, (trial){.function = kinked, .claim = 0.5 * halves});
        expect(PB_VERDICT_NON_SMOOTH, (trial){.function = jumping, .claim = 0.5 * halves});
    }
    expect(PB_VERDICT_NON_SMOOTH, (trial){.function = fabs, .claim = 0});
    expect(PB_VERDICT_NON_SMOOTH, (trial){.function = kinked_twice, .claim = 0});
}

static void chaos_and_failure_are_non_smooth(void **state)
{
    (void)state;
    expect(PB_VERDICT_NON_SMOOTH, (trial){.function = chaotic, .claim = 1e10, .noise = 1e-8});
    expect(PB_VERDICT_NON_SMOOTH,
           (trial){.function = scrambled, .claim = 1e12 * cos(1), .noise = 1});
    expect(PB_VERDICT_NON_SMOOTH, (trial){.function = scrambled, .claim = 1e12 * cos(1)});
    expect(PB_VERDICT_NON_SMOOTH, (trial){.function = failing, .claim = 1});
}

static void a_flat_or_stationary_function_has_no_effect(void **state)
{
    (void)state;
    expect(PB_VERDICT_NO_EFFECT, (trial){.function = trunc, .claim = 0});
    expect(PB_VERDICT_NO_EFFECT, (trial){.function = trunc, .claim = 1e-15});
    expect(PB_VERDICT_NO_EFFECT, (trial){.function = cos, .claim = 0});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(right_claims_are_right),
        cmocka_unit_test(an_error_of_one_percent_or_a_zero_is_wrong),
        cmocka_unit_test(a_bound_has_a_one_sided_slope),
        cmocka_unit_test(no_claim_at_a_kink_is_right_or_wrong),
        cmocka_unit_test(chaos_and_failure_are_non_smooth),
        cmocka_unit_test(a_flat_or_stationary_function_has_no_effect),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
