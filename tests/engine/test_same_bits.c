// The same bits for any thread count and batch size, and after save and restore.
#include <stdio.h>

#include "src/engine/sim.h"
#include "src/rigid/substep.h"
#include "tests/engine/batch_run.h"

static void a_restored_state_goes_on_with_the_same_bits(void **state)
{
    (void)state;
    const char *variants[] = {"", "integrator=RK4 substeps=2", "solver=CG tolerance=1e-3"};
    for (size_t v = 0; v < COUNT(variants); v++) {
        pb_model *model = load_scene(RAIN, variants[v]);
        scripted_run *whole = run_new(model, TAPE(.memory = 0));
        scripted_run *resumed = run_new(model, TAPE(.window = 3));
        run_to(resumed, 50); // so that it has a past of its own
        run_restart(resumed);
        run_to(whole, 35);
        assert_ok(
            pb_sim_restore(resumed->sim, whole->forward.numbers, whole->forward.count, &error));
        resumed->steps = whole->steps;
        run_to(whole, RAIN_STEPS);
        run_to(resumed, RAIN_STEPS);
        assert_same_trace("the state", &resumed->forward, &whole->forward);
        assert_ok(run_back(whole, 35, -1, &error));
        assert_ok(run_back(resumed, 35, -1, &error));
        assert_same_trace("the gradient", &resumed->backward, &whole->backward);
        run_free(resumed);
        run_free(whole);
        pb_model_free(model);
    }
}

// One batch serves every run, so that nothing of one may linger into the next.
static void an_environment_has_the_same_bits_in_any_batch(void **state)
{
    (void)state;
    pb_model *model = load_scene(RAIN, "substeps=2");
    pb_batch *batch = pb_batch_new(model, NULL);
    batch_results alone = {0};
    double gravity_bar[3] = {0};
    for (int env = 0; env < MOST_ENVS; env++) {
        assert_ok(batch_run_both_ways(model, batch, (batch_plan){env, 1, 1, TAPE(.memory = 0)},
                                      &alone, &error));
        for (int k = 0; k < 3; k++) gravity_bar[k] += alone.gravity_bar[k];
    }
    memcpy(alone.gravity_bar, gravity_bar, sizeof gravity_bar);
    for (int threads = 1; threads <= 7; threads *= 2) {
        const pb_tape_options *tapes[] = {TAPE(.memory = 0), TAPE(.memory = 150000), NULL};
        for (size_t i = 0; i < COUNT(tapes); i++) {
            batch_results together = {0};
            assert_ok(batch_run_both_ways(
                model, batch, (batch_plan){0, MOST_ENVS, threads, tapes[i]}, &together, &error));
            assert_same_bits("the batch", (double *)&together, (double *)&alone,
                             (tapes[i] ? sizeof alone : sizeof alone.xpos) / sizeof(double));
        }
    }
    assert_fails(pb_rollout_back(batch, NULL, 0, NULL, 0, &error), PB_ERROR_ORDER, "not recorded");
    pb_batch_free(batch);
    pb_model_free(model);
}

// Of a loss on the last qvel, in the first. The cotangent has `rows` rows.
static pb_status end_gradient(const pb_model *model, long every, size_t rows, double *gradient,
                              pb_error *error)
{
    const pb_field qvel = field_of(model, "qvel");
    const size_t length = pb_model_field_info(model, qvel)->length;
    double weights[4 * MOST_ENTRIES] = {0};
    for (size_t k = 0; k < length; k++) weights[(rows - 1) * length + k] = 1 + (double)k;
    const pb_rollout_options options = {
        .size = sizeof options, .steps = RAIN_STEPS, .every = every, .tape = TAPE(.memory = 0)};
    pb_batch *batch = pb_batch_new(model, NULL);
    pb_status status = pb_rollout(batch, &options, error);
    if (status == PB_OK)
        status = pb_rollout_back(batch, &(pb_values){qvel, weights, rows * length}, 1,
                                 &(pb_buffer){qvel, gradient, length}, 1, error);
    pb_batch_free(batch);
    return status;
}

static void an_end_between_the_rows_has_the_same_gradient(void **state)
{
    (void)state;
    pb_model *model = load_scene(RAIN, "");
    double on_a_row[MOST_ENTRIES] = {0}, between[MOST_ENTRIES] = {0};
    assert_ok(end_gradient(model, RAIN_STEPS, 2, on_a_row, &error));
    assert_ok(end_gradient(model, RAIN_STEPS - 7, 3, between, &error));
    assert_true(on_a_row[0] != 0);
    assert_same_bits("the gradient", between, on_a_row, MOST_ENTRIES);
    assert_fails(end_gradient(model, RAIN_STEPS, 3, between, &error), PB_ERROR_ARGUMENT, "rows");
    assert_fails(end_gradient(model, RAIN_STEPS - 7, 4, between, &error), PB_ERROR_ARGUMENT,
                 "rows");
    pb_model_free(model);
}

enum { PILES = 40 };

// Piles of two balls, the lower on the floor. Each pile is an island, and a sweep finds its pair.
static pb_model *load_piles(const char *overrides)
{
    char text[PILES * 256];
    size_t at =
        (size_t)snprintf(text, sizeof text, "<mujoco><worldbody><geom type='plane' size='0 0 1'/>");
    for (int i = 0; i < 2 * PILES; i++)
        at += (size_t)snprintf(text + at, sizeof text - at,
                               "<body pos='%d %de-3 %de-3'><freejoint/><geom size='0.1'/></body>",
                               i % PILES, i, i < PILES ? 99 : 290);
    (void)snprintf(text + at, sizeof text - at, "</worldbody></mujoco>");
    return load_scene(text, overrides);
}

static void assert_piles_are_islands(const pb_model *model)
{
    pb_sim *sim = pb_sim_new(model, NULL, NULL);
    require(sim, "out of memory");
    substep_frame *frame = NULL;
    assert_ok(sim_prepare(sim, &error));
    assert_ok(sim_substep(sim, &sim->values, &sim->frame, SUBSTEP_IS_RECORDED, &frame, &error));
    const dynamics *d = &((const rigid_frame *)frame->solvers[0])->stages[0];
    assert_int_equal(d->contacts.count, 2 * PILES);
    assert_int_equal(d->solution.islands.count, PILES);
    pb_sim_free(sim);
}

static void islands_have_the_same_bits_on_any_threads(void **state)
{
    (void)state;
    const char *variants[] = {"solver=Newton", "solver=CG"};
    for (size_t v = 0; v < COUNT(variants); v++) {
        pb_model *model = load_piles(variants[v]);
        assert_piles_are_islands(model);
        trace serial[2];
        for (int threads = 1; threads <= 3; threads++) {
            scripted_run *run = run_new(model, TAPE(.window = 2));
            run->sim->threads = threads;
            run_to(run, 4);
            assert_ok(run_back(run, 0, field_of(model, "qpos"), &error));
            if (threads == 1) serial[0] = run->forward, serial[1] = run->backward;
            assert_same_trace("the state", &run->forward, &serial[0]);
            assert_same_trace("the gradient", &run->backward, &serial[1]);
            run_free(run);
        }
        pb_model_free(model);
    }
}

SUITE(engine, cmocka_unit_test(a_restored_state_goes_on_with_the_same_bits),
      cmocka_unit_test(an_environment_has_the_same_bits_in_any_batch),
      cmocka_unit_test(an_end_between_the_rows_has_the_same_gradient),
      cmocka_unit_test(islands_have_the_same_bits_on_any_threads))
