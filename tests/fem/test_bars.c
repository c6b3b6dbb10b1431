// Bars alone, without an integrator.
#include "tests/fem/element_checks.h"

static double VERTICES[] = {0, 0, 0, 1, 0, 0.1, 0.2, 0.9, 0, 0.3, 0.2, 1.1, 1.2, 1, 0.8};
static int ENDS[] = {0, 1, 2, 0, 0, 3, 2, 1, 1, 3, 3, 2, 4, 1, 2, 4, 4, 3};

static void start_truss(specimen *s, int plane, double spread)
{
    specimen_start(s, &bar_elements, &bar_adjoint, 1);
    specimen_take_mesh(s, (cell_mesh){CELL_SEGMENT, 5, 9, .vertices = VERTICES, .cells = ENDS},
                       plane);
    specimen_give(s, FEM_DENSITY, 3, spread);
    specimen_give(s, FEM_YOUNG, 4, spread);
    specimen_give(s, FEM_AREA, 0.5, spread);
    specimen_give(s, FEM_DAMPING_BETA, 0.07, spread);
    assert_ok(specimen_create(s, &error));
}

static void derivatives_match_differences(void **state)
{
    (void)state;
    for (int k = 0; k < 3; k++) {
        specimen s;
        start_truss(&s, k == 2 ? 1 : NO_PLANE, k == 0 ? 0 : 0.3);
        s.is_damped = k > 0;
        specimen_shake(&s, 0.3);
        check_derivatives(&s, k);
        check_squeezed(&s, true);
        if (k < 2) check_frames(&s, vec3_make(1, 2, 3), 1e4 * REAL_EPSILON, 1e4 * REAL_EPSILON);
        specimen_close(&s);
    }
}

// Bar 0 is stretched to twice its length and turned onto the y axis.
static void a_stretched_bar_has_its_stresses(void **state)
{
    (void)state;
    specimen s;
    start_truss(&s, 2, 0);
    vec3_store(s.values.positions + 3, vec3_make(0, 2, 5));
    assert_ok(specimen_prepare(&s, &error));
    const element_stresses found = specimen_stresses(&s);
    assert_all_close("Cauchy's", found.of[STRESS_CAUCHY], (double[9]){[4] = 4}, 9, 1e-15);
    assert_all_close("Kirchhoff's", found.of[STRESS_KIRCHHOFF], (double[9]){[4] = 8}, 9, 1e-15);
    assert_all_close("Piola's", found.of[STRESS_PIOLA], (double[9]){[3] = 4}, 9, 1e-15);
    assert_close(found.of[STRESS_VON_MISES][0], 4, 1e-15);
    assert_close(found.tensions[0], 2, 1e-15);
    specimen_close(&s);
}

static void rest_and_collapse_are_finite(void **state)
{
    (void)state;
    specimen s;
    start_truss(&s, NO_PLANE, 0.3);
    double potential;
    const vec3 *gradient = specimen_gradient(&s, &potential);
    assert_true(potential == 0 && vec3_norm(gradient[4]) == 0);
    check_moderate(&s);
    specimen_deform(&s, (double[9]){0});
    check_moderate(&s);

    memcpy(s.values.parameters.rest + 12, s.values.parameters.rest + 6, 3 * sizeof(double));
    assert_fails(specimen_create(&s, &error), PB_ERROR_SCENE, "element 7 of 'piece' has no length");
    specimen_close(&s);
}

static void the_substep_is_safe_and_not_wasteful(void **state)
{
    (void)state;
    for (int k = 0; k < 2; k++) {
        specimen s;
        start_truss(&s, NO_PLANE, 0);
        *s.values.parameters.of[FEM_DAMPING_BETA] = k;
        assert_ok(specimen_prepare(&s, &error));
        const double share = stable_share(&s);
        require(share > 0.4 && share < 0.9, "%g of the stable substep", share);
        specimen_close(&s);
    }
}

SUITE(fem, cmocka_unit_test(derivatives_match_differences),
      cmocka_unit_test(a_stretched_bar_has_its_stresses),
      cmocka_unit_test(rest_and_collapse_are_finite),
      cmocka_unit_test(the_substep_is_safe_and_not_wasteful))
