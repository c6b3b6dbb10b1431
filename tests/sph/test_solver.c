#include <stdio.h>

#include "src/math/lanes.h"
#include "src/math/vec3.h"
#include "tests/engine/probe.h"
#include "tests/support/draws.h"

#define ROUNDING (SINGLE_PRECISION ? 1e-5 : 1e-12)
#define CUBE "<shape type='box' size='0.04 0.04 0.04' pos='0.04 0.04 0.04'/>"
#define TANK "<domain lower='0 0 0' upper='0.3 0.08 0.5'/>"

enum { CUBE_COUNT = 64, CUBE_LENGTH = 3 * CUBE_COUNT, METHOD_COUNT = 2 };

static const char *const METHODS[METHOD_COUNT] = {"wcsph", "dfsph"};

static void stir(scene_probe probe, const char *field, double amount)
{
    double values[CUBE_LENGTH];
    random_stream stream = {3};
    probe_get(probe, field, values);
    for (int i = 0; i < CUBE_LENGTH; i++) values[i] += random_between(&stream, -amount, amount);
    probe_set(probe, field, values);
}

static double cubic_kernel(double distance, double radius)
{
    const double q = distance / radius, rest = larger(1 - q, 0);
    return 8 / (PI * pow(radius, 3)) * (q < 0.5 ? 1 - 6 * q * q * rest : 2 * pow(rest, 3));
}

static void density_and_pressure_are_the_sums_of_the_method(void **state)
{
    (void)state;
    const scene_probe probe = probe_new("substeps=1 timestep=1e-4",
                                        "<sph name='w' density='800' damping='0'>" CUBE "</sph>");
    stir(probe, "w.pos", 0.004);
    double x[CUBE_LENGTH];
    probe_get(probe, "w.pos", x);
    probe_advance(probe, 1);
    int pressed = 0;
    double mean = 0;
    for (size_t i = 0; i < CUBE_COUNT; i++) {
        double ratio = 0;
        for (size_t j = 0; j < CUBE_COUNT; j++)
            ratio +=
                8e-6 * cubic_kernel(vec3_norm(vec3_load(x + 3 * i) - vec3_load(x + 3 * j)), 0.04);
        assert_close(probe_entry(probe, "w.local_density", i), 800 * ratio, ROUNDING);
        const double pressure = probe_entry(probe, "w.pressure", i) / 5e4;
        if (ratio < 1) assert_close(pressure, 0, 0);
        if (ratio > 1.001) assert_close(pressure, pow(ratio - 0.0005, 7) - 1, ROUNDING);
        pressed += ratio > 1.001;
        mean += larger(ratio - 1, 0) / CUBE_COUNT;
    }
    assert_true(pressed > 0);
    assert_close(probe_entry(probe, "w.mean_compression", 0), mean, ROUNDING);
    probe_free(probe);
}

// Whatever the liquid does inside, d(centre of mass)/dv = T I.
static void a_thrown_liquid_keeps_its_momentum(void **state)
{
    (void)state;
    for (int m = 0; m < METHOD_COUNT; m++) {
        const scene_probe probe = probe_new(
            "timestep=0.002 substeps=8",
            "<sph name='w' method='%s' viscosity='2' surface_tension='0.1'>" CUBE
            "<shape type='box' size='0.1 0.1 0.02' combine='paint' density='3000'/></sph>",
            METHODS[m]);
        stir(probe, "w.vel", 1);
        double start[3], velocity[3], gradient[CUBE_LENGTH], sum[3] = {0};
        probe_get(probe, "w.com", start);
        probe_get(probe, "w.com_vel", velocity);
        pb_tape *tape = pb_tape_new(probe.sim, NULL, NULL);
        probe_advance(probe, 10);
        const double fall = 9.81 * 0.02 * (0.02 + 0.00025) / 2;
        for (size_t k = 0; k < 3; k++)
            assert_close(probe_entry(probe, "w.com", k),
                         start[k] + 0.02 * velocity[k] - (k == 2) * fall, ROUNDING / 100);
        assert_ok(
            pb_grad_add(tape, field_of(probe.model, "w.com"), (double[]){1, 2, 3}, 3, &error));
        for (int step = 0; step < 10; step++) assert_ok(pb_step_back(tape, &error));
        assert_ok(pb_grad_get(tape, field_of(probe.model, "w.vel"), gradient, CUBE_LENGTH, &error));
        for (int i = 0; i < CUBE_LENGTH; i++) sum[i % 3] += gradient[i];
        assert_all_close("d(com)/dv", sum, (double[]){0.02, 0.04, 0.06}, 3, ROUNDING);
        pb_tape_free(tape);
        probe_free(probe);
    }
}

static void a_liquid_moves_the_same_far_from_the_origin(void **state)
{
    (void)state;
    for (int m = 0; m < METHOD_COUNT; m++) {
        double velocities[2][CUBE_LENGTH];
        for (int far = 0; far < 2; far++) {
            // The far cube straddles the place where single precision's positions wrap round.
            const scene_probe probe = probe_new(
                "timestep=0.002 substeps=8",
                "<sph name='w' method='%s' viscosity='2'><shape type='box' size='0.04 0.04 0.04' "
                "pos='%s'/></sph>",
                METHODS[m], far ? "97.28 -1003.52 100" : "0 0 0");
            stir(probe, "w.vel", 1);
            probe_advance(probe, 3);
            probe_get(probe, "w.vel", velocities[far]);
            probe_free(probe);
        }
        assert_all_close("far", velocities[1], velocities[0], CUBE_LENGTH,
                         SINGLE_PRECISION ? 2e-4 : 1e-8);
    }
}

static void liquids_of_unequal_density_rest_without_a_gap(void **state)
{
    (void)state;
    for (int m = 0; m < METHOD_COUNT; m++) {
        const scene_probe probe =
            probe_new("timestep=0.01",
                      "<domain lower='0 0 0' upper='0.08 0.08 0.3'/>"
                      "<sph name='w' method='%s' viscosity='5' density='2000'>" CUBE "</sph>"
                      "<sph name='o' viscosity='1' density='200'>"
                      "<shape type='box' size='0.04 0.04 0.04' pos='0.04 0.04 0.12'/></sph>",
                      METHODS[m]);
        probe_advance(probe, 30);
        // Each is four spacings deep, so their centres are as far apart, to a twentieth of one.
        assert_close(probe_entry(probe, "o.com", 2) - probe_entry(probe, "w.com", 2), 0.08, 0.001);
        assert_true(probe_entry(probe, "o.kinetic_energy", 0) < 1e-5);
        probe_free(probe);
    }
}

static void a_pool_settles_on_one_count_of_sweeps_and_one_pressure(void **state)
{
    (void)state;
    const scene_probe probe = probe_new(
        "timestep=0.002 substeps=1",
        "<domain lower='0 0 0' upper='0.08 0.08 0.4'/><sph name='w' method='dfsph' viscosity='1'>"
        "<shape type='box' size='0.04 0.04 0.1' pos='0.04 0.04 0.1'/></sph>");
    probe_advance(probe, 100);
    const double sweeps = probe_entry(probe, "w.sweeps", 0);
    const double pressure = probe_entry(probe, "w.pressure", 5);
    assert_true(sweeps > 2 && sweeps < 12 && pressure > 1000);
    for (int step = 0; step < 10; step++) {
        probe_advance(probe, 1);
        assert_close(probe_entry(probe, "w.sweeps", 0), sweeps, 0);
        assert_close(probe_entry(probe, "w.pressure", 5), pressure, 0.02);
        assert_true(probe_entry(probe, "w.mean_compression", 0) < 5e-4);
    }
    probe_free(probe);
}

static void each_environment_takes_its_own_sweeps(void **state)
{
    (void)state;
    enum { STEPS = 5, ROWS = 2 * (STEPS + 1) };
    const scene_probe probe =
        probe_new("timestep=0.002 substeps=1", TANK "<sph name='w' method='dfsph'>" CUBE "</sph>");
    const double gravities[2][3] = {{0, 0, -1}, {0, 0, -100}};
    double sweeps[2][ROWS];
    const pb_values values = {field_of(probe.model, "gravity"), *gravities, 6};
    const pb_buffer observed = {field_of(probe.model, "w.sweeps"), *sweeps, 2 * (size_t)ROWS};
    pb_batch *batch = pb_batch_new(probe.model, NULL);
    const pb_rollout_options options = {sizeof options,
                                        STEPS,
                                        .envs = 2,
                                        .threads = 1,
                                        .values = &values,
                                        .value_count = 1,
                                        .observe = &observed,
                                        .observe_count = 1};
    assert_ok(pb_rollout(batch, &options, &error));
    assert_true(sweeps[0][ROWS - 2] < sweeps[1][ROWS - 2]);
    for (int env = 0; env < 2; env++) {
        assert_ok(pb_sim_reset(probe.sim, NULL, &error));
        probe_set(probe, "gravity", gravities[env]);
        probe_advance(probe, STEPS);
        assert_close(probe_entry(probe, "w.sweeps", 0), sweeps[env][ROWS - 2], 0);
    }
    pb_batch_free(batch);
    probe_free(probe);
}

static void the_substep_heeds_sound_speed_viscosity_and_tension(void **state)
{
    (void)state;
    const double falling = 1.5 * sqrt(2 * 9.81 * 0.07);
    const struct {
        const char *attributes;
        double rate;
    } cases[] = {
        {"viscosity='0'", (sqrt(350) + falling) / 0.008},
        {"method='dfsph' viscosity='0'", falling / 0.008},
        {"method='dfsph' viscosity='0' speed='7'", 7 / 0.008},
        {"method='dfsph' viscosity='100' speed='1'", 1 / 0.008 + 8 * 0.1 / 4e-4},
        {"method='dfsph' viscosity='0' surface_tension='50'", 4 * sqrt(2 * PI * 50 / 8e-3)}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const scene_probe probe =
            probe_new("timestep=0.1", TANK "<sph name='w' %s>" CUBE "</sph>", cases[i].attributes);
        assert_int_equal(pb_model_substeps(probe.model), (int)ceil(0.1 * cases[i].rate));
        probe_free(probe);
    }
}

static void coincident_particles_fall_together(void **state)
{
    (void)state;
    for (int m = 0; m < METHOD_COUNT; m++) {
        const scene_probe probe = probe_new("timestep=0.002",
                                            TANK "<sph name='w' method='%s' surface_tension='0.07'>"
                                                 "<points pos='0.1 0.04 0.2  0.1 0.04 0.2'/></sph>",
                                            METHODS[m]);
        pb_tape *tape = pb_tape_new(probe.sim, NULL, NULL);
        probe_advance(probe, 5);
        double velocities[6], gradient[6];
        probe_get(probe, "w.vel", velocities);
        assert_all_close("vel", velocities, (double[]){0, 0, -0.0981, 0, 0, -0.0981}, 6, 1e-12);
        assert_ok(
            pb_grad_add(tape, field_of(probe.model, "w.com"), (double[]){2, 4, 6}, 3, &error));
        for (int step = 0; step < 5; step++) assert_ok(pb_step_back(tape, &error));
        assert_ok(pb_grad_get(tape, field_of(probe.model, "w.pos"), gradient, 6, &error));
        assert_all_close("gradient", gradient, (double[]){1, 2, 3, 1, 2, 3}, 6, ROUNDING);
        pb_tape_free(tape);
        probe_free(probe);
    }
}

static void a_far_flyer_costs_no_memory_and_disturbs_nothing(void **state)
{
    (void)state;
    for (int m = 0; m < METHOD_COUNT; m++) {
        size_t bytes[2];
        double velocities[2][CUBE_LENGTH + 3];
        for (int far = 0; far < 2; far++) {
            const scene_probe probe = probe_new("timestep=0.001 substeps=4",
                                                "<sph name='w' method='%s' viscosity='1'>" CUBE
                                                "<points pos='1 1 1' vel='%s'/></sph>",
                                                METHODS[m], far ? "1e9 1e9 1e9" : "1 1 1");
            pb_tape *tape = pb_tape_new(probe.sim, NULL, NULL);
            probe_advance(probe, 4);
            probe_get(probe, "w.vel", velocities[far]);
            assert_close(probe_entry(probe, "w.pos", CUBE_LENGTH), far ? 1 + 4e6 : 1.004, 1e-12);
            bytes[far] = pb_tape_get_stats(tape)->peak_bytes;
            pb_tape_free(tape);
            probe_free(probe);
        }
        assert_all_close("the others", velocities[1], velocities[0], CUBE_LENGTH, ROUNDING);
        assert_true(bytes[1] <= bytes[0]);
    }
}

static void a_pool_may_be_all_waiting_or_used_up(void **state)
{
    (void)state;
    for (int m = 0; m < METHOD_COUNT; m++) {
        const scene_probe probe =
            probe_new("timestep=0.01",
                      "<sph name='w' method='%s'><emitter size='0.03' pos='0 0 1' speed='1' "
                      "start='0.03' duration='0.04'/></sph>",
                      METHODS[m]);
        const double height = probe_entry(probe, "w.pos", 2);
        const size_t count = length_of(probe.model, field_of(probe.model, "w.pressure"));
        pb_tape *tape = pb_tape_new(probe.sim, NULL, NULL);
        probe_advance(probe, 2);
        assert_close(probe_entry(probe, "w.released", 0), 0, 0);
        assert_close(probe_entry(probe, "w.pos", 2), height, 0);
        assert_close(probe_entry(probe, "w.mean_compression", 0), 0, 0);
        probe_advance(probe, 8);
        assert_close(probe_entry(probe, "w.released", 0), (double)count, 0);
        assert_true(probe_entry(probe, "w.com_vel", 2) < -1.3);
        assert_ok(
            pb_grad_add(tape, field_of(probe.model, "w.com"), (double[]){0, 0, 1}, 3, &error));
        for (int step = 0; step < 10; step++) assert_ok(pb_step_back(tape, &error));
        pb_tape_free(tape);
        probe_free(probe);
    }
}

static void assert_run_fails(scene_probe probe, pb_status wanted, const char *part)
{
    pb_error error = {0};
    pb_status status = PB_OK;
    for (int step = 0; step < 50 && status == PB_OK; step++) status = pb_step(probe.sim, &error);
    assert_outcome(part, status, &error, wanted, part);
    probe_free(probe);
}

static void a_substep_far_above_the_limit_is_an_error(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"timestep=0.002 substeps=1", "", "unstable for 'w', whose CFL limit is 0.000391 s"},
        {"timestep=0.002 substeps=1", "method='dfsph' viscosity='1e3'", "or a lower viscosity"},
        {"timestep=0.002 substeps=1", "method='dfsph' surface_tension='1e4'",
         "or a lower surface_tension"},
        {"timestep=0.2 substeps=1", "method='dfsph'", "step 0: particle "},
        {"timestep=0.2 substeps=1", "method='dfsph'", "spacings in one substep"},
        {"timestep=0.025 substeps=1", "method='dfsph'", "far above the CFL limit"}};
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_run_fails(
            probe_new(cases[i][0], TANK "<sph name='w' %s>" CUBE "</sph>", cases[i][1]),
            PB_ERROR_DIVERGED, cases[i][2]);
}

static void heaps_and_bad_values_are_errors(void **state)
{
    (void)state;
    static const double zeros[3 * 11 * 11 * 11];
    scene_probe probe =
        probe_new("", "<sph name='w'><shape type='box' size='0.11 0.11 0.11'/></sph>");
    assert_ok(pb_set(probe.sim, field_of(probe.model, "w.pos"), zeros, COUNT(zeros), &error));
    assert_run_fails(probe, PB_ERROR_DIVERGED,
                     "step 0: particle 0 of 'w' has over 1000 neighbours");

    probe = probe_new("", "<sph name='w' method='dfsph'>" CUBE "</sph>");
    probe_set(probe, "w.pos", zeros);
    assert_run_fails(probe, PB_ERROR_DIVERGED, "step 0: 100 sweeps leave the liquid compressed");

    probe = probe_new("", "<sph name='w'>" CUBE "<points pos='1e12 0 0'/></sph>");
    assert_run_fails(probe, PB_ERROR_DIVERGED, "diverged at particle 64 of 'w'");

    probe = probe_new("", "<sph name='w'>" CUBE "</sph>");
    probe_set(probe, "w.stiffness", zeros);
    assert_fails(pb_step(probe.sim, &error), PB_ERROR_ARGUMENT, "w.stiffness is zero");
    probe_free(probe);
}

SUITE(sph, cmocka_unit_test(density_and_pressure_are_the_sums_of_the_method),
      cmocka_unit_test(a_thrown_liquid_keeps_its_momentum),
      cmocka_unit_test(a_liquid_moves_the_same_far_from_the_origin),
      cmocka_unit_test(liquids_of_unequal_density_rest_without_a_gap),
      cmocka_unit_test(a_pool_settles_on_one_count_of_sweeps_and_one_pressure),
      cmocka_unit_test(each_environment_takes_its_own_sweeps),
      cmocka_unit_test(the_substep_heeds_sound_speed_viscosity_and_tension),
      cmocka_unit_test(coincident_particles_fall_together),
      cmocka_unit_test(a_far_flyer_costs_no_memory_and_disturbs_nothing),
      cmocka_unit_test(a_pool_may_be_all_waiting_or_used_up),
      cmocka_unit_test(a_substep_far_above_the_limit_is_an_error),
      cmocka_unit_test(heaps_and_bad_values_are_errors))
