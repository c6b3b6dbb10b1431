// Bars alone, without an integrator.
#include "tests/fem/element_rig.h"

static double VERTICES[] = {0, 0, 0, 1, 0, 0.1, 0.2, 0.9, 0, 0.3, 0.2, 1.1, 1.2, 1, 0.8};
static int ENDS[] = {0, 1, 2, 0, 0, 3, 2, 1, 1, 3, 3, 2, 4, 1, 2, 4, 4, 3};

static void start_truss(element_rig *rig, int plane, double spread)
{
    rig_start(rig, &bar_elements, &bar_adjoint,
              (cell_mesh){CELL_SEGMENT, 5, 9, .vertices = VERTICES, .cells = ENDS}, plane);
    rig_give(rig, FEM_DENSITY, 3, spread);
    rig_give(rig, FEM_YOUNG, 4, spread);
    rig_give(rig, FEM_AREA, 0.5, spread);
    rig_give(rig, FEM_DAMPING_BETA, 0.07, spread);
    assert_ok(rig_create(rig, &error));
}

static void derivatives_match_differences(void **state)
{
    (void)state;
    for (int k = 0; k < 3; k++) {
        element_rig rig;
        start_truss(&rig, k == 2 ? 1 : NO_PLANE, k == 0 ? 0 : 0.3);
        rig_disturb(&rig, 0.3, (uint64_t)k);
        rig.is_damped = k > 0;
        rig_check_derivatives(&rig);
        rig_check_clamping(&rig, true);
        if (k < 2) rig_check_frames(&rig);
        arena_free(&rig.memory);
    }
}

// Bar 0 is stretched to twice its length and turned onto the y axis.
static void a_stretched_bar_has_its_stresses(void **state)
{
    (void)state;
    element_rig rig;
    start_truss(&rig, 2, 0);
    vec3_store(rig.inputs.positions + 3, vec3_make(0, 2, 5));
    double cauchy[81], kirchhoff[81], piola[81], von_mises[9], tensions[9];
    const element_state now = rig_state(&rig);
    bar_elements.stresses(rig.instance, &now,
                          &(element_stresses){{cauchy, kirchhoff, piola, von_mises}, tensions});
    assert_all_close("Cauchy's", cauchy, (double[9]){[4] = 4}, 9, 1e-15);
    assert_all_close("Kirchhoff's", kirchhoff, (double[9]){[4] = 8}, 9, 1e-15);
    assert_all_close("Piola's", piola, (double[9]){[3] = 4}, 9, 1e-15);
    assert_close(von_mises[0], 4, 1e-15);
    assert_close(tensions[0], 2, 1e-15);
    arena_free(&rig.memory);
}

static void rest_and_collapse_are_finite(void **state)
{
    (void)state;
    element_rig rig;
    vec3 gradient[RIG_VERTICES];
    start_truss(&rig, NO_PLANE, 0.3);
    assert_true(rig_evaluate(&rig, gradient) == 0 && vec3_norm(gradient[4]) == 0);
    rig_check_finite(&rig);
    memset(rig.inputs.positions, 0, sizeof rig.inputs.positions);
    memset(rig.inputs.previous, 0, sizeof rig.inputs.previous);
    rig_check_finite(&rig);

    memcpy(rig.inputs.rest + 12, rig.inputs.rest + 6, 3 * sizeof(double));
    assert_fails(rig_create(&rig, &error), PB_ERROR_SCENE, "element 7 of 'piece' has no length");
    arena_free(&rig.memory);
}

static void the_substep_is_safe_and_not_wasteful(void **state)
{
    (void)state;
    for (int k = 0; k < 2; k++) {
        element_rig rig;
        start_truss(&rig, NO_PLANE, 0);
        rig_give(&rig, FEM_DAMPING_BETA, k, 0);
        const double share = rig_substep_share(&rig);
        require(share > 0.4 && share < 0.9, "%g of the stable substep", share);
        arena_free(&rig.memory);
    }
}

SUITE(fem, cmocka_unit_test(derivatives_match_differences),
      cmocka_unit_test(a_stretched_bar_has_its_stresses),
      cmocka_unit_test(rest_and_collapse_are_finite),
      cmocka_unit_test(the_substep_is_safe_and_not_wasteful))
