// Collisions between points of any bodies.
#include <math.h>

#include "tests/engine/probe.h"
#include "tests/engine/repeats.h"
#include "tests/engine/scene_check.h"
#include "tests/support/lane_numbers.h"

#define WEIGHTLESS "<option gravity='0 0 0'/>"
#define FLOOR "<tool name='floor' type='plane' friction='0.8'/>"
#define TRAMPOLINE                                                                     \
    "<pbd name='c' material='cloth' stretch_compliance='1e-3'><rectangle size='0.04' " \
    "counts='8 8'/><pin side='+x'/><pin side='-x'/><pin side='+y'/><pin side='-y'/></pbd>"
#define RAIL                                                                                    \
    "<option timestep='0.002' substeps='2'/><pbd name='b' material='particles' friction='0.9' " \
    "damping_alpha='5' vel='0 0.01 0'>"                                                         \
    "<points pos='0 0 0  0.003 0 0.00954'/><pin particles='0' axes='x z'/></pbd>"

static size_t read_rows(scene_probe probe, const char *field, double *values)
{
    probe_get(probe, field, values);
    return length_of(probe.model, field_of(probe.model, field)) / 3;
}

// Of the heights, times a sign.
static double greatest_height(scene_probe probe, const char *field, double sign)
{
    double x[MOST_ENTRIES], most = -INFINITY;
    for (size_t i = read_rows(probe, field, x); i-- > 0;) most = larger(most, sign * x[3 * i + 2]);
    return sign * most;
}

static double greatest_speed(scene_probe probe)
{
    double v[MOST_ENTRIES], most = 0;
    for (size_t i = read_rows(probe, "b.vel", v); i-- > 0;)
        most = larger(most, vec3_norm(vec3_load(v + 3 * i)));
    return most;
}

static void two_grains_meet_without_rebound(void **state)
{
    (void)state;
    const scene_probe probe =
        probe_new("timestep=0.01 substeps=10", WEIGHTLESS
                  "<pbd name='b' material='particles'><points "
                  "pos='0 0 0  0.0234 0 0' vel='2 0 0  0 0 0' density='1000 3000'/></pbd>");
    probe_advance(probe, 2);
    assert_close(probe_entry(probe, "b.vel", 0), 0.5, 0.03);
    assert_close(probe_entry(probe, "b.vel", 3), 0.5, 0.01);
    probe_free(probe);
}

static void bodies_of_every_kind_keep_their_momentum(void **state)
{
    (void)state;
    const scene_probe probe =
        probe_new("timestep=0.01 substeps=10", WEIGHTLESS
                  "<pbd name='a' material='particles' vel='0.1 0 -0.5' jitter='0.2' radius='0.004' "
                  "spacing='0.01' friction='0.5'><shape type='box' size='0.01 0.01 0.01' pos='0 0 "
                  "0.025'/></pbd>"
                  "<pbd name='b' material='liquid' vel='0 0 0.3' viscosity='1'>"
                  "<shape type='box' size='0.01 0.01 0.01' pos='0.003 0 -0.025'/></pbd>"
                  "<pbd name='c' material='cloth' density='1250' thickness='0.002'>"
                  "<rectangle size='0.02' counts='4 4'/></pbd>");
    probe_advance(probe, 10);
    const double masses[] = {0.008, 0.008, 0.004};
    const char *const fields[] = {"a.com_vel", "b.com_vel", "c.com_vel"};
    double momentum[3] = {0};
    for (size_t k = 0; k < 9; k++)
        momentum[k % 3] += masses[k / 3] * probe_entry(probe, fields[k / 3], k % 3) / 0.008;
    assert_all_close("momentum", momentum, (double[]){0.1, 0, -0.2}, 3,
                     SINGLE_PRECISION ? 1e-4 : 1e-12);
    require(probe_entry(probe, "a.com_vel", 2) > -0.3, "the grains met nothing");
    probe_free(probe);
}

static double height_of_a_heap(double friction, int steps)
{
    const scene_probe probe = probe_new(
        "timestep=0.01 substeps=10",
        "<pbd name='b' material='particles' friction='%g' jitter='0.5' radius='0.0045' "
        "spacing='0.01'><shape type='cylinder' size='0.022 0.02' pos='0 0 0.021'/></pbd>" FLOOR,
        friction);
    probe_advance(probe, steps);
    const double height = probe_entry(probe, "b.com", 2);
    probe_free(probe);
    return height;
}

static void a_heap_stands_by_its_friction(void **state)
{
    (void)state;
    const double rough = height_of_a_heap(0.8, 100), smooth = height_of_a_heap(0, 50);
    require(rough > 2 * smooth, "the centres are at %g and %g", rough, smooth);
    assert_close(height_of_a_heap(0.8, 200), rough, 2e-4);
}

// A grain lies on a fixed one, 20 degrees from its top.
static void a_grain_sticks_on_another_below_the_friction_angle(void **state)
{
    (void)state;
    for (int is_rough = 0; is_rough < 2; is_rough++) {
        const scene_probe probe = probe_new("timestep=0.01 substeps=10",
                                            "<pbd name='b' material='particles' "
                                            "friction='%g'><points pos='0 0 0  0.00341 0 0.00937'/>"
                                            "<pin vertices='0'/></pbd>",
                                            is_rough ? 0.4 : 0.33);
        probe_advance(probe, 50);
        const double x = probe_entry(probe, "b.pos", 3);
        require(is_rough ? fabs(x - 0.00341) < 1e-4 : x > 0.01, "it is at %g", x);
        if (is_rough) assert_close(probe_entry(probe, "b.reaction", 2), 2e-3 * 9.81, 1e-8);
        probe_free(probe);
    }
}

static void cloth_holds_cloth_liquid_and_grains(void **state)
{
    (void)state;
    const char *const loads[] = {
        "material='cloth' pos='0.003 0.004 0.1'><rectangle size='0.015' counts='3 3'/>",
        "material='liquid'><shape type='box' size='0.015 0.015 0.015' pos='0 0 0.03'/>",
        ("material='particles' radius='0.003' density='2500' jitter='0.2'>"
         "<shape type='box' size='0.012 0.012 0.012' pos='0 0 0.03'/>")};
    for (size_t i = 0; i < COUNT(loads); i++) {
        const scene_probe probe =
            probe_new("timestep=0.01", TRAMPOLINE "<pbd name='b' %s</pbd>", loads[i]);
        probe_advance(probe, i == 0 ? 25 : 13);
        const double lowest = greatest_height(probe, "b.pos", -1);
        require(lowest > greatest_height(probe, "c.pos", -1) && lowest < 0.02, "load %zu is at %g",
                i, lowest);
        probe_free(probe);
    }
}

// The strip's second half is laid back above its first, and falls on it.
static double gap_of_a_fold(const char *self_collision)
{
    const scene_probe probe =
        probe_new("timestep=0.01 substeps=10",
                  "<pbd name='b' material='cloth' self_collision='%s' pos='0 0 0.0005'>"
                  "<rectangle size='0.1 0.02' counts='20 4'/></pbd>" FLOOR,
                  self_collision);
    double x[MOST_ENTRIES], lowest = INFINITY;
    const size_t count = read_rows(probe, "b.pos", x);
    for (double *p = x; p < x + 3 * count; p += 3)
        if (p[0] > 0) p[2] += 0.4 * p[0], p[0] *= -sqrt(1 - 0.4 * 0.4);
    bool is_end[MOST_ENTRIES];
    for (size_t i = 0; i < count; i++)
        is_end[i] = x[3 * i + 2] > 0.025 && fabs(x[3 * i + 1]) < 0.005;
    probe_set(probe, "b.pos", x);
    probe_advance(probe, 25);
    probe_get(probe, "b.pos", x);
    for (size_t i = 0; i < count; i++)
        if (is_end[i]) lowest = smaller(lowest, x[3 * i + 2]);
    probe_free(probe);
    return lowest;
}

static void a_fold_rests_on_itself(void **state)
{
    (void)state;
    const double gap = gap_of_a_fold("true");
    require(gap > 0.01 && gap < 0.016, "the gap is %g", gap);
    require(gap_of_a_fold("false") < 0.003, "something else holds it");
}

static void coincident_and_overlapping_points_part_gently(void **state)
{
    (void)state;
    const char *const materials[] = {"particles", "liquid"};
    for (size_t i = 0; i < COUNT(materials); i++) {
        const scene_probe probe = probe_new(
            "timestep=0.01 substeps=10",
            WEIGHTLESS "<pbd name='b' material='%s'><points pos='0 0 0  0 0 0  0 0 0  0 0 0  0 0 0 "
                       "0.002 0 0  0 0.003 0.001  1e9 0 0'/></pbd>",
            materials[i]);
        pb_tape *tape = pb_tape_new(probe.sim, NULL, NULL);
        probe_advance(probe, 30);
        require(greatest_speed(probe) < 0.2, "%s at %g m/s", materials[i], greatest_speed(probe));
        double x[MOST_ENTRIES];
        for (size_t a = read_rows(probe, "b.pos", x); a-- > 0;)
            for (size_t b = 0; b < a; b++)
                assert_true(vec3_norm(vec3_load(x + 3 * a) - vec3_load(x + 3 * b)) > 0.0075);
        const pb_field position = field_of(probe.model, "b.pos");
        assert_ok(pb_grad_add(tape, position, x, 24, &error));
        for (int step = 0; step < 30; step++) assert_ok(pb_step_back(tape, &error));
        assert_ok(pb_grad_get(tape, position, x, 24, &error));
        for (size_t k = 0; k < 24; k++) assert_true(isfinite(x[k]));
        pb_tape_free(tape);
        probe_free(probe);
    }
}

static void a_pile_that_sinks_into_itself_is_an_error(void **state)
{
    (void)state;
    const scene_probe probe =
        probe_new("timestep=0.05 substeps=1",
                  "<pbd name='b' material='particles'>"
                  "<shape type='box' size='0.01 0.01 0.1' pos='0 0 0.1'/></pbd>" FLOOR);
    pb_error failure = {0};
    pb_status status = PB_OK;
    for (int step = 0; step < 20 && status == PB_OK; step++) status = pb_step(probe.sim, &failure);
    assert_outcome("the steps", status, &failure, PB_ERROR_DIVERGED, "is pressed into point");
    probe_free(probe);
}

// The grains overlap at the start, one is pinned, and an emitter adds one.
static void the_adjoint_matches_differences(void **state)
{
    (void)state;
    SKIP_IN_SINGLE_PRECISION();
    assert_scene_adjoint(
        "<pullback version='1'><option timestep='0.002' substeps='2'/>"
        "<pbd name='e' material='particles' friction='0.2' collision_sweeps='3'>"
        "<emitter size='0.005' pos='0.001 0 0.0183' speed='0.2' start='0.002' "
        "duration='0.05'/></pbd>"
        "<pbd name='b' material='particles' friction='0.4' stiction='1.3'>"
        "<points pos='0 0 0  0.003 0 0.0091  -0.0096 0.002 0.001  -0.0065 0.001 0.0108' "
        "vel='0 0 0  0 0.01 -0.02  0.05 0.1 0  0 0 -0.3'/><pin vertices='0'/></pbd>"
        "<pbd name='c' material='rope' stretch_compliance='1e-2' vel='0 -0.2 0'>"
        "<line points='0 0.0101 0.003  -0.01 0.0121 0.003' counts='1'/></pbd></pullback>",
        3,
        "b.friction b.stiction b.radius b.density e.friction e.radius e.pos c.friction c.radius ");
}

// Its grains touch exactly, and carry nothing sideways.
// A grain rests aslant on one that a rail holds, by the friction that it remembers.
static void a_rail_bears_remembered_friction(void **state)
{
    (void)state;
    const scene_probe probe = probe_new("", RAIL);
    for (int step = 0; step < 10; step++) {
        probe_advance(probe, 1);
        assert_close(probe_entry(probe, "b.pos", 0), 0, 1e-15);
        assert_close(probe_entry(probe, "b.pos", 2), 0, 1e-15);
    }
    assert_close(probe_entry(probe, "b.pos", 3), 0.003, 1e-4);
    probe_free(probe);
    SKIP_IN_SINGLE_PRECISION();
    assert_scene_adjoint("<pullback version='1'>" RAIL "</pullback>", 3, "b.density ");
}

static void a_lattice_of_grains_has_the_slope_of_a_nudge(void **state)
{
    (void)state;
    const scene_probe probe = probe_new("timestep=0.001 substeps=1",
                                        "<pbd name='b' material='particles' pos='0.137 0.29 0.31'>"
                                        "<shape type='box' size='0.015 0.015 0.015'/></pbd>");
    pb_tape *tape = pb_tape_new(probe.sim, NULL, NULL);
    double weights[81], gradient[81];
    for (size_t k = 0; k < COUNT(weights); k++) weights[k] = sin((double)(k * k));
    const pb_field velocity = field_of(probe.model, "b.vel");
    probe_advance(probe, 3);
    assert_ok(pb_grad_add(tape, velocity, weights, COUNT(weights), &error));
    for (int step = 0; step < 3; step++) assert_ok(pb_step_back(tape, &error));
    assert_ok(pb_grad_get(tape, velocity, gradient, COUNT(gradient), &error));
    assert_all_close("slope", gradient, weights, COUNT(weights), 1e-12);
    pb_tape_free(tape);
    probe_free(probe);
}

static void runs_repeat_their_bits(void **state)
{
    (void)state;
    const char *scene =
        "<pullback version='1'><option timestep='0.002' substeps='1'/>"
        "<pbd name='b' material='particles' jitter='0.2' friction='0.4'>"
        "<shape type='box' size='0.01 0.01 0.01' pos='0 0 0.01'/></pbd>"
        "<pbd name='w' material='liquid' viscosity='0.1'>"
        "<shape type='box' size='0.015 0.015 0.01' pos='0.025 0 0.01'/>"
        "<emitter size='0.005' pos='0 0 0.026' speed='0.5' duration='0.04'/></pbd>" FLOOR
        "</pullback>";
    assert_same_for_every_budget(scene);
    assert_survives_refused_allocations(scene);
    assert_same_for_every_thread_count(
        "<pullback version='1'><option timestep='0.002' substeps='1'/>"
        "<pbd name='b' material='particles' jitter='0.1' friction='0.4'>"
        "<shape type='box' size='0.21 0.21 0.005' pos='0 0 0.005'/></pbd>"
        "<pbd name='w' material='liquid' viscosity='0.1' jitter='0.3' trim='false'>"
        "<shape type='box' size='0.12 0.12 0.01' pos='0 0 0.02'/></pbd>" FLOOR
        "<tool name='lid' type='plane' pos='0 0 0.031' zaxis='0 0 -1'/>"
        "<domain lower='-1 -1 -0.002' upper='1 1 1'/></pullback>");
}

SUITE(pbd, cmocka_unit_test(two_grains_meet_without_rebound),
      cmocka_unit_test(bodies_of_every_kind_keep_their_momentum),
      cmocka_unit_test(a_heap_stands_by_its_friction),
      cmocka_unit_test(a_grain_sticks_on_another_below_the_friction_angle),
      cmocka_unit_test(cloth_holds_cloth_liquid_and_grains),
      cmocka_unit_test(a_fold_rests_on_itself),
      cmocka_unit_test(coincident_and_overlapping_points_part_gently),
      cmocka_unit_test(a_pile_that_sinks_into_itself_is_an_error),
      cmocka_unit_test(the_adjoint_matches_differences),
      cmocka_unit_test(a_rail_bears_remembered_friction),
      cmocka_unit_test(a_lattice_of_grains_has_the_slope_of_a_nudge),
      cmocka_unit_test(runs_repeat_their_bits))
