// The derivatives of solids against differences: adjoints, forces and Hessians.
#include <stdio.h>

#include "src/fem/solid/model.h"
#include "src/math/dense.h"
#include "tests/fem/solid/specimen.h"

typedef enum { GRADIENT, POTENTIAL, STRESSES, KERNEL_COUNT } kernel;

typedef struct {
    specimen *s;
    kernel which;
    element_wants wants;
    int threads;
} trial;

static void run_kernel(const trial *t, const element_state_bar *bar, loss *l)
{
    specimen *s = t->s;
    if (t->which == GRADIENT) {
        vec3 *gradient = specimen_gradient(s, NULL);
        for (int vertex = 0; vertex < s->vertex_count; vertex++)
            gradient[vertex] = weigh_vec3(l, gradient[vertex]);
        if (l->needs_adjoint) solid_adjoint.gradient(s->pass, &s->state, gradient, bar);
    } else if (t->which == POTENTIAL) {
        double potential;
        s->state.previous = NULL;
        solid_elements.evaluate(s->instance, &s->state, NULL, &potential);
        const double potential_bar = weigh(l, potential);
        if (l->needs_adjoint) solid_adjoint.potential(s->pass, &s->state, potential_bar, bar);
    } else {
        const element_stresses stresses = specimen_stresses(s);
        for (int which = 0; which < STRESS_COUNT; which++)
            weigh_all(l, stresses.of[which], stresses.of[which],
                      (which == STRESS_VON_MISES ? 1 : 9) * (size_t)s->element_count);
        if (l->needs_adjoint) solid_adjoint.stresses(s->pass, &s->state, &stresses, bar);
    }
}

static void kernel_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    const trial *t = context;
    specimen *s = t->s;
    numbers_copy(s->values.all, x, s->length);
    assert_ok(specimen_prepare(s, &error));
    s->state.threads = t->threads;
    const specimen_values values_bar = specimen_view(s, x_bar);
    const element_state_bar bar = {specimen_vectors(s), specimen_vectors(s),
                                   values_bar.activations};
    solid_adjoint.restart(s->pass, &t->wants);
    weigh_all(l, s->masses, s->masses, (size_t)s->vertex_count);
    run_kernel(t, &bar, l);
    if (!l->needs_adjoint) return;
    solid_adjoint.prepare(s->pass, &s->values.parameters, s->masses, &values_bar.parameters);
    for (int vertex = 0; vertex < s->vertex_count; vertex++) {
        vec3_add_to(values_bar.positions + 3 * vertex, bar.positions[vertex]);
        vec3_add_to(values_bar.previous + 3 * vertex, bar.previous[vertex]);
    }
}

static double *copy_values(specimen *s)
{
    double *copy = arena_copy(&s->memory, s->values.all, sizeof(double) * s->length);
    require(copy, "out of memory");
    return copy;
}

static void check_kernel(specimen *s, kernel which, int number)
{
    char name[40];
    (void)snprintf(name, sizeof name, "kernel %d of recipe %d", which, number);
    const double *x = copy_values(s);
    const trial t = {s, which, specimen_wants_all(), 1};
    assert_adjoint(&(adjoint_check){name, kernel_pair, &t, x, .count = s->length});
    numbers_copy(s->values.all, x, s->length);
    assert_ok(specimen_prepare(s, &error));
}

static double *find_cotangents(const trial *t, double *loss_value)
{
    double *x_bar = ARENA_ZEROED(&t->s->memory, double, t->s->length);
    require(x_bar, "out of memory");
    loss l = {.weights = {1}, .needs_adjoint = true};
    kernel_pair(t, copy_values(t->s), x_bar, &l);
    *loss_value = l.value;
    return x_bar;
}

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

// Of the potential against the gradient, and of the gradient against the Hessian.
static void check_hessian(specimen *s)
{
    const int size = 3 * s->vertex_count;
    enum { MOST = 24 };
    double hessian[MOST * MOST], gradient[MOST];
    require(size == MOST, "the specimen has %d coordinates", size);
    numbers_copy(hessian, specimen_hessian(s, false), COUNT(hessian));
    const vec3 *vectors = specimen_gradient(s, NULL);
    for (int i = 0; i < size; i++) gradient[i] = vectors[i / 3][i % 3];
    for (int j = 0; j < size; j++) {
        const double step = 1e-6, held = s->values.positions[j];
        double column[MOST] = {0}, slope = 0;
        for (int sign = -1; sign <= 1; sign += 2) {
            s->values.positions[j] = held + sign * step;
            assert_ok(specimen_prepare(s, &error));
            double potential;
            vectors = specimen_gradient(s, &potential);
            slope += sign * potential / (2 * step);
            for (int i = 0; i < size; i++) column[i] += sign * vectors[i / 3][i % 3] / (2 * step);
        }
        s->values.positions[j] = held;
        assert_close(gradient[j], slope, 1e-7);
        assert_all_close("a row of the Hessian", hessian + size * j, column, MOST, 1e-7);
    }
    assert_ok(specimen_prepare(s, &error));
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

static double least_eigenvalue(double *matrix, int size)
{
    double eigenvalues[24], work[24 * DENSE_EIGEN_WORK];
    require(size == 24 && dense_eigenvectors(matrix, size, eigenvalues, work), "no eigenvalues");
    return eigenvalues[0] / (1 + fabs(eigenvalues[size - 1]));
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
            double *added = specimen_hessian(&s, true), *exact = specimen_hessian(&s, false);
            for (int i = 0; i < size * size; i++) added[i] -= exact[i];
            assert_true(least_eigenvalue(specimen_hessian(&s, true), size) > -TOLERANCE);
            assert_true(least_eigenvalue(added, size) > -100 * TOLERANCE);
            indefinite += least_eigenvalue(exact, size) < -1e-3;
        }
        specimen_close(&s);
    }
    assert_true(indefinite > RECIPE_COUNT);
}

static void assert_moderate(const char *what, const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        require(fabs(numbers[i]) < 1e6, "%s[%zu] is %g", what, i, numbers[i]);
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
        for (int is_clamped = 0; is_clamped < 2; is_clamped++)
            assert_moderate("the Hessian", specimen_hessian(&s, is_clamped),
                            9 * (size_t)s.vertex_count * s.vertex_count);
        for (kernel which = 0; which < KERNEL_COUNT; which++) {
            double value;
            const trial t = {&s, which, specimen_wants_all(), 1};
            assert_moderate("the cotangents", find_cotangents(&t, &value), s.length);
            assert_moderate("the results", &value, 1);
        }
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
