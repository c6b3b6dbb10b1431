#include <stdio.h>

#include "src/math/sparse_solver.h"
#include "tests/spring/network.h"

#define WEIGHTLESS "gravity=0,0,0 tolerance=1e-14 "

// Some of its springs start pressed, and some stretched.
#define TUMBLER                                                                        \
    "stiffness='40' damping='0.3' mass='0.5 1 0.7 0.4' rest_length='1' vel='0.3 0 1' " \
    "angvel='1 2 -1'><mesh vertices='0 0 0 1.2 0 0 0 0.8 0 0.1 0.2 0.9' tetrahedra='0 1 2 3'/>"

static double total_energy(scene_probe net)
{
    return probe_entry(net, "s.energy", 0) + probe_entry(net, "s.kinetic_energy", 0);
}

// With z = h^2 k / m, a step scales an oscillator's energy by (1 + (1 - beta)^2 z) / (1 + beta^2
// z).
static void the_family_scales_energy_as_in_theory(void **state)
{
    (void)state;
    const double betas[] = {0, 0.5, 1, 0.7}, z = 0.1 * 0.1 * 50 / 2;
    for (int i = 0; i < 4; i++) {
        const scene_probe net = network_new(
            WEIGHTLESS "timestep=0.1 substeps=1",
            "%s stiffness='50' mass='2' rest_length='0.9'>" OSCILLATOR, INTEGRATORS[i + 1]);
        const double start = total_energy(net), beta = betas[i];
        assert_close(start, 50 * 0.1 * 0.1 / 2, 1e-14);
        probe_advance(net, 7);
        assert_close(total_energy(net) / start,
                     pow((1 + (1 - beta) * (1 - beta) * z) / (1 + beta * beta * z), 7), 1e-12);
        probe_free(net);
    }
}

// The determinant of a step is 1 for symplectic Euler, and 1 / (1 + z) for backward Euler.
static void steps_change_areas_as_in_theory(void **state)
{
    (void)state;
    for (int beta = 0; beta < 2; beta++) {
        const scene_probe net =
            network_new(WEIGHTLESS "timestep=0.1 substeps=1",
                        "%s stiffness='50' mass='2'>" OSCILLATOR, INTEGRATORS[beta ? 3 : 0]);
        double columns[2][2];
        for (int k = 0; k < 2; k++) {
            probe_set(net, "s.pos", (double[6]){[3] = k == 0 ? 1.5 : 1});
            probe_set(net, "s.vel", (double[6]){[3] = k == 1 ? 0.5 : 0});
            probe_advance(net, 1);
            columns[k][0] = 2 * (probe_entry(net, "s.pos", 3) - 1);
            columns[k][1] = 2 * probe_entry(net, "s.vel", 3);
        }
        assert_close(columns[0][0] * columns[1][1] - columns[0][1] * columns[1][0],
                     1 / (1 + beta * 0.25), 1e-13);
        probe_free(net);
    }
}

static void only_the_midpoint_rule_has_second_order(void **state)
{
    (void)state;
    for (int i = 0; i < INTEGRATOR_COUNT; i++) {
        double ends[3][12], gaps[2] = {0};
        for (int level = 0; level < 3; level++) {
            char overrides[80];
            (void)snprintf(overrides, sizeof overrides, "tolerance=1e-14 timestep=0.2 substeps=%d",
                           100 << level);
            const scene_probe net = network_new(overrides, "%s " TUMBLER, INTEGRATORS[i]);
            probe_advance(net, 1);
            probe_get(net, "s.pos", ends[level]);
            probe_free(net);
        }
        for (int k = 0; k < 24; k++)
            gaps[k / 12] = hypot(gaps[k / 12], ends[k / 12][k % 12] - ends[k / 12 + 1][k % 12]);
        assert_close(log2(gaps[0] / gaps[1]), i == 2 ? 2 : 1, 0.01);
    }
}

// So the derivative of the centre in its start's velocity is the time, and in the stiffness zero.
static void springs_keep_momentum(void **state)
{
    (void)state;
    for (int i = 0; i < INTEGRATOR_COUNT; i++) {
        const scene_probe net =
            network_new(WEIGHTLESS "timestep=0.01 substeps=2", "%s " TUMBLER, INTEGRATORS[i]);
        pb_tape *tape = pb_tape_new(net.sim, NULL, NULL);
        double velocity[3], gradient[12], sum[3] = {0};
        probe_advance(net, 30);
        probe_get(net, "s.com_vel", velocity);
        assert_all_close("velocity", velocity, (double[]){0.3, 0, 1}, 3, 1e-13);
        assert_ok(pb_grad_add(tape, field_of(net.model, "s.com"), (double[]){1, 0, 0}, 3, &error));
        for (int step = 0; step < 30; step++) assert_ok(pb_step_back(tape, &error));
        assert_ok(pb_grad_get(tape, field_of(net.model, "s.vel"), gradient, 12, &error));
        for (int k = 0; k < 12; k++) sum[k % 3] += gradient[k];
        assert_all_close("d com / d v", sum, (double[]){0.3, 0, 0}, 3, 1e-13);
        assert_ok(pb_grad_get(tape, field_of(net.model, "s.stiffness"), gradient, 1, &error));
        assert_close(gradient[0], 0, 1e-14);
        pb_tape_free(tape);
        probe_free(net);
    }
}

// Spring i of n carries the n - i masses below it, and the load.
static void a_hanging_chain_sags_by_its_weight(void **state)
{
    (void)state;
    for (int i = 0; i < INTEGRATOR_COUNT; i++) {
        const scene_probe net =
            network_new("gravity=0,0,-10 timestep=0.05",
                        "%s stiffness='200' damping='2' mass='0.1' damping_alpha='20'>"
                        "<line fromto='0 0 0 0 0 -1' counts='4'/><pin name='hook' vertices='0'/>"
                        "<load vertices='4' force='0 0 -3'/>",
                        INTEGRATORS[i]);
        probe_advance(net, 80);
        double tensions[4];
        probe_get(net, "s.tension", tensions);
        assert_all_close("tension", tensions, (double[]){7, 6, 5, 4}, 4, 1e-9);
        assert_close(probe_entry(net, "s.pos", 14), -1 - 22.0 / 200, 1e-10);
        assert_close(probe_entry(net, "hook.force", 2), 8, 1e-9);
        probe_free(net);
    }
}

static void a_dashpot_damps_stretching_but_not_turning(void **state)
{
    (void)state;
    const scene_probe net =
        network_new(WEIGHTLESS "timestep=1 substeps=2000",
                    "integrator='midpoint' stiffness='0' damping='3' mass='2'>" OSCILLATOR);
    probe_set(net, "s.vel", (double[6]){[3] = 1});
    assert_close(probe_entry(net, "s.tension", 0), 3, 1e-15);
    probe_advance(net, 1);
    assert_close(probe_entry(net, "s.vel", 3), exp(-1.5), 1e-7);
    probe_set(net, "s.pos", (double[6]){[3] = 1});
    probe_set(net, "s.vel", (double[6]){[4] = 1});
    probe_advance(net, 1);
    double x[6], v[6];
    probe_get(net, "s.pos", x);
    probe_get(net, "s.vel", v);
    assert_close(x[3] * v[4] - x[4] * v[3], 1, 1e-6);
    probe_free(net);
}

// The sheet is pressed to a third of its size, where its exact matrix is far from definite.
static void all_solvers_agree(void **state)
{
    (void)state;
    const char *const solvers[] = {"pcg", "jacobi", "gauss_seidel", "cholmod"};
    double positions[4][48];
    for (int i = 0; i < 3 + sparse_has_cholmod(); i++) {
        const scene_probe net = network_new(
            "timestep=0.01 tolerance=1e-13",
            "integrator='implicit' solver='%s' stiffness='2e3' mass='0.01' links='shear bend'"
            " rest_scale='3'><rectangle size='0.1 0.1' counts='3 3' cells='quadrilaterals'/>"
            "<pin side='-x'/>",
            solvers[i]);
        probe_advance(net, 3);
        probe_get(net, "s.pos", positions[i]);
        assert_all_close(solvers[i], positions[i], positions[0], 48, 1e-9);
        probe_free(net);
    }
}

static void the_stable_substep_is_half_of_the_limit(void **state)
{
    (void)state;
    const char *const chain =
        "stiffness='1e4' mass='1' vel='1 0 0'><line fromto='0 0 0 30 0 0' counts='30'/>"
        "<pin vertices='0'/>";
    scene_probe net = network_new(WEIGHTLESS "timestep=0.0099 substeps=1", "%s", chain);
    assert_close(pb_model_stable_substep(net.model), 0.005, 1e-15);
    probe_advance(net, 300);
    assert_true(probe_entry(net, "s.kinetic_energy", 0) < 100);
    probe_free(net);

    net = network_new(WEIGHTLESS "timestep=0.012 substeps=1", "%s", chain);
    for (int step = 0; step < 300 && pb_step(net.sim, NULL) == PB_OK; step++) continue;
    assert_fails(pb_step(net.sim, &error), PB_ERROR_DIVERGED,
                 "the substep is 0.012 s, and these springs need 0.005 s");
    probe_free(net);
}

SUITE(spring, cmocka_unit_test(the_family_scales_energy_as_in_theory),
      cmocka_unit_test(steps_change_areas_as_in_theory),
      cmocka_unit_test(only_the_midpoint_rule_has_second_order),
      cmocka_unit_test(springs_keep_momentum), cmocka_unit_test(a_hanging_chain_sags_by_its_weight),
      cmocka_unit_test(a_dashpot_damps_stretching_but_not_turning),
      cmocka_unit_test(all_solvers_agree),
      cmocka_unit_test(the_stable_substep_is_half_of_the_limit))
