// The derivatives of solids against differences: adjoints, forces and Hessians.
#include "src/fem/solid/model.h"
#include "tests/fem/solid/recipes.h"

// The larger shake inverts some elements.
static void test_adjoints_match_differences(void **state)
{
    (void)state;
    SKIP_IN_SINGLE_PRECISION();
    for (int number = 0; number < 2 * RECIPE_COUNT; number++) {
        specimen s;
        specimen_open(&s, recipe_numbered(number % RECIPE_COUNT));
        specimen_shake(&s, number < RECIPE_COUNT ? 0.1 : 0.9);
        for (kernel which = 0; which < KERNEL_COUNT; which++) check_kernel(&s, which, number);
        specimen_close(&s);
    }
}

static void test_beta_has_a_gradient_at_zero(void **state)
{
    (void)state;
    SKIP_IN_SINGLE_PRECISION();
    for (int number = 0; number < 6; number++) {
        recipe undamped = recipe_numbered(number);
        undamped.beta = 0;
        specimen s;
        specimen_open(&s, undamped);
        specimen_shake(&s, 0.1);
        check_kernel(&s, GRADIENT, number);
        specimen_close(&s);
    }
}

static void test_hessians_match_differences(void **state)
{
    (void)state;
    SKIP_IN_SINGLE_PRECISION();
    for (int number = 0; number < RECIPE_COUNT; number++) {
        specimen s;
        specimen_open(&s, recipe_numbered(number));
        for (int turn = 0; turn < 3; turn++) {
            check_hessian(&s);
            specimen_shake(&s, turn ? 0.9 : 0.1);
        }
        specimen_close(&s);
    }
}

// Derivatives of the SVD would be infinite at all of these.
static void test_repeated_stretches_are_smooth(void **state)
{
    (void)state;
    SKIP_IN_SINGLE_PRECISION();
    static const double cases[][9] = {{1, 0, 0, 0, 1, 0, 0, 0, 1},
                                      {0.6, -0.8, 0, 0.8, 0.6, 0, 0, 0, 1},
                                      {2, 0, 0, 0, 2, 0, 0, 0, 2},
                                      {1, 0, 0, 0, 1, 0, 0, 0, 2},
                                      {1, 0, 0, 0, 0, 0, 0, 0, 1}};
    for (int number = 0; number < 4 * (int)COUNT(cases); number++) {
        specimen s;
        specimen_open(&s, (recipe){number % 2 ? ELASTIC_COROTATED : ELASTIC_NEOHOOKEAN,
                                   number / 2 % 2 ? NO_PLANE : 2, .jitter = 0.15});
        specimen_deform(&s, cases[number / 4]);
        check_hessian(&s);
        check_kernel(&s, GRADIENT, number);
        specimen_close(&s);
    }
}

// Clamping only ever adds stiffness, and none to a body that is a little swollen.
static void test_clamped_hessians_are_semidefinite(void **state)
{
    (void)state;
    int indefinite = 0;
    for (int number = 0; number < RECIPE_COUNT; number++) {
        specimen s;
        specimen_open(&s, recipe_numbered(number));
        const int size = 3 * s.vertex_count;
        specimen_deform(&s, (double[9]){1.05, 0, 0, 0, 1.04, 0, 0, 0, 1.06});
        assert_all_close("the clamped Hessian", specimen_hessian(&s, true),
                         specimen_hessian(&s, false), (size_t)size * size, TOLERANCE);
        for (int turn = 0; turn < 4; turn++) {
            specimen_shake(&s, 0.4);
            indefinite += check_clamping(&s, true) < -1e-3;
        }
        specimen_close(&s);
    }
    assert_true(indefinite > RECIPE_COUNT);
}

static void test_collapse_and_inversion_stay_finite(void **state)
{
    (void)state;
    static const double cases[][9] = {{0},
                                      {1},
                                      {1, 0, 0, 0, 1},
                                      {1, 0, 0, 0, 1, 0, 0, 0, 1},
                                      {-1, 0, 0, 0, 1, 0, 0, 0, 1},
                                      {-1, 0, 0, 0, -1, 0, 0, 0, -1}};
    for (int number = 0; number < RECIPE_COUNT * (int)COUNT(cases); number++) {
        specimen s;
        specimen_open(&s, recipe_numbered(number % RECIPE_COUNT));
        specimen_shake(&s, 0.2);
        specimen_deform(&s, cases[number / RECIPE_COUNT]);
        check_moderate(&s);
        specimen_close(&s);
    }
}

static void test_unwanted_gradients_change_no_bit(void **state)
{
    (void)state;
    for (int number = 0; number < RECIPE_COUNT * KERNEL_COUNT; number++) {
        recipe made_of = recipe_numbered(number / KERNEL_COUNT);
        if (number % 4 == 0) made_of.beta = 0;
        specimen s;
        specimen_open(&s, made_of);
        specimen_shake(&s, 0.2);
        trial t = {&s, (kernel)(number % KERNEL_COUNT), specimen_wants_all(), 1};
        double value;
        const specimen_values all = specimen_view(&s, find_cotangents(&t, &value));
        for (int only = -1; only < FEM_PROPERTY_COUNT; only++) {
            if (only >= 0 && !all.parameters.of[only]) continue;
            t.wants = (element_wants){.rest = only < 0};
            if (only >= 0) t.wants.of[only] = true;
            const specimen_values one = specimen_view(&s, find_cotangents(&t, &value));
            assert_same_bits("the state's", one.all, all.all,
                             (only < 0 ? 9 : 6) * (size_t)s.vertex_count);
            if (only >= 0)
                assert_same_bits("the property's", one.parameters.of[only], all.parameters.of[only],
                                 1);
        }
        specimen_close(&s);
    }
}

static void test_threads_change_no_bit(void **state)
{
    (void)state;
    specimen s;
    specimen_open(&s, (recipe){ELASTIC_COROTATED, NO_PLANE, .has_muscles = true, .beta = 0.3,
                               .counts = {79, 5, 3}, .jitter = 0.15});
    const cell_order *order = &((const solid_layout *)s.layout)->order;
    assert_true(order->chunk_count >= 3 * order->colour_count); // or one thread would do it all
    specimen_shake(&s, 0.4);
    for (kernel which = 0; which < KERNEL_COUNT; which++) {
        double values[2];
        assert_same_bits("the cotangents",
                         find_cotangents(&(trial){&s, which, specimen_wants_all(), 1}, &values[0]),
                         find_cotangents(&(trial){&s, which, specimen_wants_all(), 3}, &values[1]),
                         s.length);
        assert_same_bits("the results", &values[0], &values[1], 1);
    }
    const size_t length = sparse_length(&s.pattern);
    double *matrices = ARENA_ZEROED(&s.memory, double, 2 * length);
    require(matrices, "out of memory");
    for (s.state.threads = 1; s.state.threads <= 2; s.state.threads++)
        solid_elements.add_hessian(s.instance, &s.state, true,
                                   matrices + length * (s.state.threads - 1));
    assert_same_bits("the Hessian", matrices, matrices + length, length);
    specimen_close(&s);
}

SUITE(fem, cmocka_unit_test(test_adjoints_match_differences),
      cmocka_unit_test(test_beta_has_a_gradient_at_zero),
      cmocka_unit_test(test_hessians_match_differences),
      cmocka_unit_test(test_repeated_stretches_are_smooth),
      cmocka_unit_test(test_clamped_hessians_are_semidefinite),
      cmocka_unit_test(test_collapse_and_inversion_stay_finite),
      cmocka_unit_test(test_unwanted_gradients_change_no_bit),
      cmocka_unit_test(test_threads_change_no_bit))
