// What the tape's calls mean, and what they leave behind when they fail.
#include <stdio.h>

#include "tests/engine/run.h"
#include "tests/rigid/scenes.h"
#include "tests/support/allocator.h"
#include "tests/support/differences.h"

// The bare arm's start, its masses, and a control for each step.
enum { STEPS = 5, QPOS = 0, QVEL = 2, MASSES = 4, CONTROLS = 7, ARM_LENGTH = CONTROLS + STEPS };
static const char *const WEIGHED[] = {"qpos", "qvel", "ctrl", "xpos", "xquat", "subtree_com"};

static void read_gradient(const scripted_run *run, const char *name, double *sum)
{
    const pb_field field = field_of(run->model, name);
    const size_t length = length_of(run->model, field);
    double values[MOST_ENTRIES];
    assert_ok(pb_grad_get(run->tape, field, values, length, &error));
    for (size_t i = 0; i < length; i++) sum[i] += values[i];
}

static void set_field(const scripted_run *run, const char *name, const double *values)
{
    const pb_field field = field_of(run->model, name);
    assert_ok(pb_set(run->sim, field, values, length_of(run->model, field), &error));
}

// The loss reads states, inputs and outputs at every position. The last goes with the last input.
static void rollout_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    scripted_run *run = run_new(context, TAPE(.window = 3));
    double rows[STEPS + 1][COUNT(WEIGHED)][12], unused[3] = {0};
    set_field(run, "qpos", x + QPOS);
    set_field(run, "qvel", x + QVEL);
    set_field(run, "body_mass", x + MASSES);
    for (int step = 0; step <= STEPS; step++) {
        if (step < STEPS) set_field(run, "ctrl", x + CONTROLS + step);
        for (size_t i = 0; i < COUNT(WEIGHED); i++) {
            const pb_field f = field_of(run->model, WEIGHED[i]);
            assert_ok(pb_get(run->sim, f, rows[step][i], length_of(run->model, f), &error));
            weigh_all(l, rows[step][i], rows[step][i], length_of(run->model, f));
        }
        if (step < STEPS) assert_ok(pb_step(run->sim, &error));
    }
    for (int step = STEPS; step >= 0; step--) {
        for (size_t i = 0; i < COUNT(WEIGHED); i++) {
            const pb_field f = field_of(run->model, WEIGHED[i]);
            assert_ok(pb_grad_add(run->tape, f, rows[step][i], length_of(run->model, f), &error));
            read_gradient(run, "body_mass", unused); // reading on the way changes nothing
        }
        if (step < STEPS) read_gradient(run, "ctrl", x_bar + CONTROLS + step);
        if (step > 0) assert_ok(pb_step_back(run->tape, &error));
    }
    read_gradient(run, "qpos", x_bar + QPOS);
    read_gradient(run, "qvel", x_bar + QVEL);
    read_gradient(run, "body_mass", x_bar + MASSES);
    run_free(run);
}

static void cotangents_enter_at_any_step(void **state)
{
    (void)state;
    pb_model *model = load_scene(BARE_ARM, "substeps=2 timestep=0.05");
    const double x[ARM_LENGTH] = {0.3, -0.5, 1, 2, 0.5, 2, 3, 0.4, 0.4, -1, 0.2, 0.2};
    assert_adjoint(&(adjoint_check){"rollout", rollout_pair, model, .x = x, .count = ARM_LENGTH});
    pb_model_free(model);
}

// This force takes the slider's speed past the limit of 1e10 in the given substep.
static void assert_step_fails_in(scripted_run *run, int substep)
{
    const double h = pb_model_timestep(run->model) / pb_model_substeps(run->model);
    const double force[MOST_ENTRIES] = {1e10 / (h * (substep + 0.5))};
    char part[64];
    (void)snprintf(part, sizeof part, "step %ld: the simulation diverged at body 'slider'",
                   run->steps);
    run_to(run, run->steps);
    const trace before = run->forward;
    set_field(run, "qfrc_applied", force);
    assert_fails(pb_step(run->sim, &error), PB_ERROR_DIVERGED, part);
    run_to(run, run->steps);
    assert_same_trace("after a failure", &run->forward, &before);
    if (run->tape) assert_int_equal(pb_tape_get_stats(run->tape)->steps, run->steps);
}

// Steps fail before every good one and after the last, so also where windows and segments begin.
static void a_failed_step_leaves_no_trace(void **state)
{
    (void)state;
    pb_model *model = load_scene(RAIN, "substeps=3");
    scripted_run *reference = run_reference(model, 30);
    const pb_tape_options *tapes[] = {NULL,
                                      TAPE(.memory = 0),
                                      TAPE(.window = 1),
                                      TAPE(.window = 4),
                                      TAPE(.memory = 300000),
                                      TAPE(.memory = 30000),
                                      TAPE(.memory = 30000, .steps = 30)};
    for (size_t i = 0; i < COUNT(tapes); i++)
        for (int substep = 0; substep < 3; substep++) {
            scripted_run *run = run_new(model, tapes[i]);
            for (long step = 0; step <= reference->steps; step++) {
                run_to(run, step);
                assert_step_fails_in(run, substep);
            }
            assert_run_matches("with failures", run, reference);
            if (tapes[i]) {
                const pb_tape_stats *stats = pb_tape_get_stats(run->tape);
                assert_true(stats->peak_bytes - 1 <= tapes[i]->memory - 1);
                if (!tapes[i]->memory && !tapes[i]->window)
                    assert_int_equal(stats->recomputed_substeps, 0);
            }
            run_free(run);
        }
    run_free(reference);
    pb_model_free(model);
}

static void calls_out_of_order_are_refused_and_change_nothing(void **state)
{
    (void)state;
    pb_model *model = load_scene(RAIN, "");
    scripted_run *reference = run_reference(model, 5), *run = run_new(model, TAPE(.window = 2));
    const pb_field act = field_of(model, "act"), gravity = field_of(model, "gravity");
    const double one[3] = {1};
    double got[MOST_ENTRIES];
    pb_error refusal;
    assert_null(pb_tape_new(run->sim, NULL, &refusal));
    assert_int_equal(refusal.status, PB_ERROR_ORDER);
    assert_fails(pb_step_back(run->tape, &error), PB_ERROR_ORDER, "no earlier step");

    run_to(run, 2);
    assert_fails(pb_set(run->sim, act, one, 1, &error), PB_ERROR_ORDER, "act cannot change");
    assert_fails(pb_set(run->sim, gravity, one, 3, &error), PB_ERROR_ORDER, "gravity cannot");
    assert_fails(pb_sim_reset(run->sim, NULL, &error), PB_ERROR_ORDER, "clear the tape");
    assert_fails(pb_sim_restore(run->sim, run->forward.numbers, run->forward.count, &error),
                 PB_ERROR_ORDER, "clear the tape");
    assert_fails(pb_grad_add(run->tape, act, one, 2, &error), PB_ERROR_ARGUMENT, "1 entries");
    assert_fails(pb_grad_add(run->tape, act, &(double){NAN}, 1, &error), PB_ERROR_ARGUMENT, "NaN");
    assert_fails(pb_grad_get(run->tape, -1, got, 1, &error), PB_ERROR_ARGUMENT, "no field");
    const pb_field site = field_of(model, "site_xpos");
    assert_fails(pb_grad_get(run->tape, site, got, 3, &error), PB_ERROR_ARGUMENT, "an output");

    run_to(run, 3);
    assert_ok(pb_grad_add(run->tape, act, one, 1, &error));
    assert_fails(pb_step(run->sim, &error), PB_ERROR_ORDER, "rewind");
    pb_tape_rewind(run->tape);
    for (int step = 0; step < 3; step++) assert_ok(pb_step_back(run->tape, &error));
    assert_fails(pb_step_back(run->tape, &error), PB_ERROR_ORDER, "no earlier step");
    assert_fails(pb_step(run->sim, &error), PB_ERROR_ORDER, "rewind");
    pb_tape_rewind(run->tape);
    assert_run_matches("after refusals", run, reference);

    pb_tape_clear(run->tape);
    assert_ok(pb_set(run->sim, gravity, one, 3, &error));
    run_free(run);
    run_free(reference);
    pb_model_free(model);
}

static void an_overflow_names_its_step_and_a_rewind_recovers(void **state)
{
    (void)state;
    pb_model *model = load_scene(RAIN, "substeps=2");
    scripted_run *reference = run_reference(model, 5), *run = run_new(model, TAPE(.window = 2));
    const pb_field qvel = field_of(model, "qvel");
    const double huge[MOST_ENTRIES] = {1e300};
    run_to(run, 5);
    assert_ok(pb_grad_add(run->tape, qvel, huge, length_of(model, qvel), &error));
    assert_fails(pb_step_back(run->tape, &error), PB_ERROR_GRADIENT,
                 "step 4: the gradient overflows at body 'slider'");
    assert_int_equal(pb_tape_get_stats(run->tape)->position, 5);
    assert_run_matches("after an overflow", run, reference);
    run_free(run);
    run_free(reference);
    pb_model_free(model);
}

static void a_tape_and_its_simulation_are_freed_in_either_order(void **state)
{
    (void)state;
    pb_model *model = load_scene(RAIN, "");
    scripted_run *reference = run_reference(model, 6);
    const long blocks = allocator_blocks();
    for (int turn = 0; turn < 4; turn++) {
        scripted_run *run = run_new(model, TAPE(.window = 2));
        run_to(run, 3);
        if (turn / 2) assert_ok(run_back(run, 1, -1, &error));
        if (turn % 2) {
            pb_tape_free(run->tape);
            run->tape = NULL;
            assert_run_matches("without its tape", run, reference);
            run_restart(run);
            run->tape = pb_tape_new(run->sim, NULL, NULL);
            assert_run_matches("with a new tape", run, reference);
        } else {
            double x = 1;
            pb_sim_free(run->sim);
            run->sim = NULL;
            pb_tape_rewind(run->tape);
            pb_tape_clear(run->tape);
            assert_null(pb_tape_warning(run->tape));
            assert_int_equal(pb_tape_get_stats(run->tape)->steps, 3);
            assert_fails(pb_step_back(run->tape, &error), PB_ERROR_ORDER, "freed");
            assert_fails(pb_grad_add(run->tape, 0, &x, 1, &error), PB_ERROR_ORDER, "freed");
            assert_fails(pb_grad_get(run->tape, 0, &x, 1, &error), PB_ERROR_ORDER, "freed");
        }
        run_free(run);
        assert_int_equal(allocator_blocks(), blocks);
    }
    run_free(reference);
    pb_model_free(model);
}

static void a_solve_that_stops_on_its_cap_gives_a_warning(void **state)
{
    (void)state;
    pb_model *model = load_scene(MENAGERIE, "iterations=1"), *uncapped = load_scene(MENAGERIE, "");
    scripted_run *exact = run_reference(uncapped, 8), *run = run_reference(model, 8);
    scripted_run *windowed = run_new(model, TAPE(.window = 2));
    assert_run_matches("capped", windowed, run);
    assert_null(pb_tape_warning(exact->tape));
    const char *warning = pb_tape_warning(run->tape);
    require(warning && strstr(warning, "iteration cap, first at step 0"), "no warning");
    assert_string_equal(pb_tape_warning(windowed->tape), warning);
    pb_tape_rewind(run->tape);
    assert_null(pb_tape_warning(run->tape));
    run_free(windowed);
    run_free(run);
    run_free(exact);
    pb_model_free(uncapped);
    pb_model_free(model);
}

SUITE(tape, cmocka_unit_test(cotangents_enter_at_any_step),
      cmocka_unit_test(a_failed_step_leaves_no_trace),
      cmocka_unit_test(calls_out_of_order_are_refused_and_change_nothing),
      cmocka_unit_test(an_overflow_names_its_step_and_a_rewind_recovers),
      cmocka_unit_test(a_tape_and_its_simulation_are_freed_in_either_order),
      cmocka_unit_test(a_solve_that_stops_on_its_cap_gives_a_warning))
