// Each scene switches on one part of the solver, and the last ones all of them.
#include <stdio.h>

#include "adjoint/math/lanes_ramp.h"
#include "tests/engine/repeats.h"
#include "tests/engine/scene_check.h"
#include "tests/support/lane_numbers.h"

// The check shakes every number by at least 1e-5, so these particles are large.
#define BLOCK "<shape type='box' size='0.75 0.5 0.5' pos='0.75 0.5 0.5' vel='0.3 -0.2 -0.4'/>"
#define CLUMP "spacing='0.5' jitter='0.2' "
#define SQUEEZED CLUMP "volume='0.175' "
#define TANK "<domain lower='0 0 0' upper='3 1 4' walls='sticky'/>"
#define PADDLE \
    "<tool name='t' type='sphere' size='0.5' pos='2.05 0.4 0.5' friction='0.1' vel='-1 0 0'/>"
#define LINKS                                                                                      \
    "<worldbody><body pos='2.05 0.4 0.5'><freejoint/><geom size='0.5' density='30'/></body>"       \
    "<body pos='0.7 0.5 1.25' euler='5 10 0'><joint axis='0 1 0' pos='0.6 0 0'/><geom type='box' " \
    "size='0.5 0.3 0.1' density='400'/></body></worldbody>"                                        \
    "<coupling pair='rigid sph' friction='0.1' restitution='0.3'/>"
#define OIL                                                                                     \
    "<sph name='o' spacing='0.5' density='600' surface_tension='50'><points volume='0.13 0.14 " \
    "0.12' "                                                                                    \
    "viscosity='300 500 0' density='600 700 650' pos='0.3 0.3 1.0  0.7 0.4 1.02  0.5 0.7 "      \
    "0.98'/></sph>"

static void check_liquid(const char *attributes, const char *others, const char *required)
{
    SKIP_IN_SINGLE_PRECISION();
    char scene[2000];
    (void)snprintf(scene, sizeof scene,
                   "<pullback version='1'><option timestep='0.02' substeps='2'/>"
                   "<sph name='w' trim='false' %s>" BLOCK "</sph>%s</pullback>",
                   attributes, others);
    assert_scene_adjoint(scene, 1, required);
}

static void ramp_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    (void)context;
    for (int i = 0; i < 3; i++) {
        const lanes at = lanes_splat(x[i]), bar = lanes_splat(weigh(l, lanes_ramp(at, 1)[0]));
        x_bar[i] += lanes_ramp_adjoint(at, 1, bar)[0];
    }
}

static void the_ramp_has_its_adjoint(void **state)
{
    (void)state;
    SKIP_IN_SINGLE_PRECISION();
    assert_adjoint(
        &(adjoint_check){"ramp", ramp_pair, .x = (double[]){-0.4, 0.3, 1.7}, .count = 3});
}

static void the_survey_has_its_adjoint(void **state)
{
    (void)state;
    check_liquid(CLUMP "viscosity='500'", "", "w.pos w.vel w.viscosity w.volume w.density ");
}

static void taits_pressure_has_its_adjoint(void **state)
{
    (void)state;
    check_liquid(SQUEEZED "viscosity='0' stiffness='2e4'", "", "w.stiffness w.damping w.density ");
}

static void the_density_solve_has_its_adjoint(void **state)
{
    (void)state;
    check_liquid(SQUEEZED "method='dfsph' sweeps='4' divergence_sweeps='0' tolerance='0.05'", "",
                 "w.pos w.volume w.density ");
}

static void the_divergence_solve_has_its_adjoint(void **state)
{
    (void)state;
    check_liquid(CLUMP "method='dfsph' sweeps='1' divergence_sweeps='4' volume='0.11'", TANK,
                 "w.pos w.vel w.volume ");
}

static void liquids_among_solids_have_their_adjoint(void **state)
{
    (void)state;
    check_liquid(
        CLUMP "viscosity='200' surface_tension='100' stiffness='2e4'", TANK PADDLE OIL,
        "w.stiffness w.surface_tension o.viscosity o.density o.volume o.stiffness t.vel gravity ");
    check_liquid(
        CLUMP
        "viscosity='200' surface_tension='100' method='dfsph' sweeps='3' divergence_sweeps='2'",
        TANK PADDLE OIL,
        "w.viscosity o.surface_tension o.viscosity o.density o.volume t.vel t.pos ");
}

static void liquids_and_links_have_their_adjoint(void **state)
{
    (void)state;
    const char *required =
        "qpos qvel body_mass geom_size rigid_sph.friction w.viscosity w.density ";
    check_liquid(SQUEEZED "viscosity='200' stiffness='2e4'", LINKS, required);
    check_liquid(SQUEEZED "viscosity='200' method='dfsph' sweeps='3' divergence_sweeps='2'", LINKS,
                 required);
}

static void particles_that_come_out_have_their_adjoint(void **state)
{
    (void)state;
    check_liquid(CLUMP "viscosity='200'",
                 "<sph name='jet' spacing='0.5' viscosity='200' trim='false'><emitter size='0.3' "
                 "pos='0.7 0.5 1.6' speed='2' start='0.01' duration='0.5'/></sph>",
                 "jet.pos jet.vel jet.viscosity ");
}

static const char *pouring(char scene[1000], const char *method, double spacing)
{
    (void)snprintf(
        scene, 1000,
        "<pullback version='1'><option timestep='0.0002' substeps='2'/>"
        "<domain lower='0 0 0' upper='0.2 0.08 0.3'/>"
        "<sph name='w' method='%s' spacing='%g' surface_tension='0.07' jitter='0.02'>"
        "<shape type='box' size='0.04 0.04 0.04' pos='0.04 0.04 0.04' vel='0 0 -1'/></sph>"
        "<sph name='o' spacing='%g' density='500'><emitter size='0.02' pos='0.04 0.04 0.1' "
        "speed='1' start='0.0005' duration='0.04'/></sph>"
        "<tool name='t' type='sphere' size='0.03' pos='0.11 0.04 0.03'/>"
        "<worldbody><body pos='0.02 0.02 0.091'><freejoint/><geom size='0.01' density='50'/></body>"
        "</worldbody></pullback>",
        method, spacing, spacing);
    return scene;
}

static void every_schedule_gives_the_same_bits(void **state)
{
    (void)state;
    char scene[1000];
    for (int i = 0; i < 2; i++) {
        const char *method = i ? "dfsph" : "wcsph";
        assert_same_for_every_budget(pouring(scene, method, 0.02));
        assert_survives_refused_allocations(pouring(scene, method, 0.02));
        assert_same_for_every_thread_count(pouring(scene, method, 0.08 / 21));
    }
}

SUITE(sph, cmocka_unit_test(the_ramp_has_its_adjoint), cmocka_unit_test(the_survey_has_its_adjoint),
      cmocka_unit_test(taits_pressure_has_its_adjoint),
      cmocka_unit_test(the_density_solve_has_its_adjoint),
      cmocka_unit_test(the_divergence_solve_has_its_adjoint),
      cmocka_unit_test(liquids_among_solids_have_their_adjoint),
      cmocka_unit_test(liquids_and_links_have_their_adjoint),
      cmocka_unit_test(particles_that_come_out_have_their_adjoint),
      cmocka_unit_test(every_schedule_gives_the_same_bits))
