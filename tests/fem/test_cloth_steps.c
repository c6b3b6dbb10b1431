// Whole steps of cloth and bars: their gradients, and the same bits however they are run.
#include "tests/engine/repeats.h"
#include "tests/engine/scene_check.h"
#include "tests/support/lane_numbers.h"

#define SCENE(integrator, counts, option)                                                         \
    "<pullback version='1'><option " option "/>"                                                  \
    "<cloth name='c' integrator='" integrator "' mu='300' lambda='200' bending_stiffness='1e-5' " \
    "damping_beta='1e-3' fibre='1 0.3 0' angvel='1 2 3' strain_limiting='5'>"                     \
    "<rectangle size='0.3' counts='" counts "'/><pin vertices='0'/></cloth>"                      \
    "<truss name='t' integrator='" integrator "' young='1e4' damping_beta='1e-3' angvel='3 1 2'>" \
    "<rectangle size='0.3' counts='" counts "'/><pin vertices='0'/></truss></pullback>"

static void gradients_match_differences(void **state)
{
    (void)state;
    SKIP_IN_SINGLE_PRECISION();
    const char *required = "c.rest c.mu c.bending_stiffness c.fibre c.damping_beta t.rest t.area ";
    assert_scene_adjoint(SCENE("explicit", "2 1", "timestep='0.001'"), 2, required);
    assert_scene_adjoint(SCENE("implicit", "2 1", "timestep='0.001'"), 2, required);
}

static void bits_do_not_depend_on_how_steps_are_run(void **state)
{
    (void)state;
    assert_same_for_every_budget(SCENE("explicit", "2 2", "substeps='8'"));
    assert_survives_refused_allocations(SCENE("implicit", "2 1", "timestep='0.001'"));
    assert_same_for_every_thread_count(
        SCENE("explicit", "128 128", "timestep='1e-6' substeps='2'"));
}

SUITE(fem, cmocka_unit_test(gradients_match_differences),
      cmocka_unit_test(bits_do_not_depend_on_how_steps_are_run))
