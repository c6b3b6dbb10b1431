// Whatever the tape keeps or recomputes, it gives the same bits, within its memory and its bounds
// on work.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "adjoint/tape/binomial.h"
#include "tests/engine/run.h"
#include "tests/rigid/scenes.h"

static const char *const VARIANTS[] = {"", "substeps=3 integrator=implicitfast",
                                       "substeps=2 solver=CG tolerance=1e-3"};

static void assert_schedule(const scripted_run *reference, const pb_tape_options *options)
{
    char name[128];
    (void)snprintf(name, sizeof name, "%d substeps, memory %zu, window %ld, horizon %ld",
                   pb_model_substeps(reference->model), options->memory, options->window,
                   options->steps);
    scripted_run *run = run_new(reference->model, options);
    for (int pass = 0; pass < 2; pass++) assert_run_matches(name, run, reference);
    const size_t peak = pb_tape_get_stats(run->tape)->peak_bytes;
    require(peak > 0 && (!options->memory || peak <= options->memory), "%s: peak %zu", name, peak);
    run_free(run);
}

// The horizon is unknown, right, too short or too long.
static void every_window_and_budget_gives_the_same_bits_twice(void **state)
{
    (void)state;
    const long windows[] = {0, 1, 2, 7, 1000}, horizons[] = {0, RAIN_STEPS, 17, 5000};
    for (size_t v = 0; v < COUNT(VARIANTS); v++) {
        pb_model *model = load_scene(RAIN, VARIANTS[v]);
        scripted_run *reference = run_reference(model, RAIN_STEPS), *bare = run_new(model, NULL);
        assert_run_matches("no tape", bare, reference);
        const size_t whole = pb_tape_get_stats(reference->tape)->peak_bytes;
        size_t turn = 0;
        for (size_t w = 0; w < COUNT(windows); w++)
            assert_schedule(reference, TAPE(.window = windows[w]));
        for (size_t memory = 2 * whole; memory > 60000; memory -= memory / 8, turn++)
            assert_schedule(reference,
                            TAPE(.memory = memory, .window = windows[turn % 3 ? 0 : turn % 5],
                                 .steps = horizons[turn % 4]));
        run_free(bare);
        run_free(reference);
        pb_model_free(model);
    }
}

// Each refusal names a budget that gets past it. Those just large enough hold a single checkpoint.
static void the_least_budgets_work_or_say_what_would(void **state)
{
    (void)state;
    pb_model *model = load_scene(RAIN, "");
    scripted_run *reference = run_reference(model, RAIN_STEPS);
    int refusals = 0, successes = 0;
    for (size_t memory = 1; memory < 45000; memory += 997) {
        const pb_tape_options *options = TAPE(.memory = memory, .steps = memory % 2 * RAIN_STEPS);
        scripted_run *run = run_new(model, options);
        pb_error refusal = {0};
        while (run->steps < RAIN_STEPS && run_step(run, &refusal) == PB_OK) continue;
        const long refused_step = run->steps;
        if (refused_step < RAIN_STEPS) {
            assert_fails(run_step(run, &error), PB_ERROR_ARGUMENT, refusal.message);
            assert_ok(run_back(run, 0, -1, &error));
        }
        run_free(run);
        if (refused_step == RAIN_STEPS) {
            assert_schedule(reference, options);
            successes++;
            continue;
        }
        const char *advice = strstr(refusal.message, "give it ");
        require(refusal.status == PB_ERROR_ARGUMENT && advice, "%s", refusal.message);
        run = run_new(model, TAPE(.memory = strtoul(advice + strlen("give it "), NULL, 10)));
        run_to(run, refused_step + 1);
        run_free(run);
        refusals++;
    }
    assert_true(refusals >= 3 && successes >= 3);
    run_free(reference);
    pb_model_free(model);
}

// Each round goes back part of the way, which may drop checkpoints, and then records more.
static void recording_goes_on_after_a_rewind(void **state)
{
    (void)state;
    pb_model *model = load_scene(RAIN, VARIANTS[1]);
    scripted_run *reference = run_reference(model, RAIN_STEPS);
    const pb_tape_options *tapes[] = {TAPE(.memory = 0),
                                      TAPE(.window = 4),
                                      TAPE(.memory = 400000),
                                      TAPE(.memory = 40000),
                                      TAPE(.memory = 40000, .steps = 60),
                                      TAPE(.memory = 40000, .steps = 20)};
    for (size_t i = 0; i < COUNT(tapes); i++) {
        scripted_run *run = run_new(model, tapes[i]);
        const long rounds[][2] = {{0, 0}, {1, 0}, {20, 0}, {21, 15}, {40, 39}, {50, 22}};
        for (size_t r = 0; r < COUNT(rounds); r++) {
            run_to(run, rounds[r][0]);
            assert_ok(run_back(run, rounds[r][1], -1, &error));
            pb_tape_rewind(run->tape);
        }
        assert_run_matches("in rounds", run, reference);
        assert_true(pb_tape_get_stats(run->tape)->peak_bytes - 1 <= tapes[i]->memory - 1);
        run_restart(run);
        assert_run_matches("after clearing", run, reference);
        run_free(run);
    }
    run_free(reference);
    pb_model_free(model);
}

// Without damping, the first scene takes the paths for dampings that are zero.
static void a_wanted_field_has_the_same_bits_alone(void **state)
{
    (void)state;
    const char *scenes[] = {BARE_ARM, MENAGERIE, WORKSHOP};
    for (size_t s = 0; s < COUNT(scenes); s++) {
        pb_model *model = load_scene(scenes[s], "integrator=implicitfast");
        scripted_run *all = run_reference(model, 4);
        for (pb_field f = 0; f < pb_model_field_count(model); f++) {
            const pb_field_info *info = pb_model_field_info(model, f);
            if (info->role == PB_OUTPUT || info->length == 0) continue;
            scripted_run *alone = run_new(model, TAPE(.wrt = &f, .wrt_count = 1));
            run_to(alone, all->steps);
            assert_ok(run_back(alone, 0, f, &error));
            assert_ok(run_back(all, 0, f, &error));
            assert_same_trace(info->name, &alone->backward, &all->backward);
            assert_fails(run_back(alone, 0, !f, &error), PB_ERROR_GRADIENT, "wanted");
            run_free(alone);
        }
        run_free(all);
        pb_model_free(model);
    }
}

enum { MOST_WINDOWS = 400, MOST_CHECKPOINTS = 40 };

// The fewest windows run forward, without recording, to reverse n of them with s checkpoints.
typedef long cost_table[MOST_CHECKPOINTS + 1][MOST_WINDOWS + 1];

static void fill_least_costs(cost_table least)
{
    for (long s = 1; s <= MOST_CHECKPOINTS; s++)
        for (long n = 1; n <= MOST_WINDOWS; n++) {
            least[s][n] = n * (n - 1) / 2;
            for (long k = 1; s > 1 && k < n; k++) {
                const long cost = k + least[s][k] + least[s - 1][n - k];
                if (cost < least[s][n]) least[s][n] = cost;
            }
        }
}

static void the_binomial_rule_is_optimal(void **state)
{
    (void)state;
    cost_table least;
    fill_least_costs(least);
    for (long n = 2; n <= MOST_WINDOWS; n++) {
        assert_int_equal(binomial_advance(n, 1), n - 1);
        for (long s = 2; s <= MOST_CHECKPOINTS; s++) {
            const long k = binomial_advance(n, s);
            require(k >= 1 && k < n && k + least[s][k] + least[s - 1][n - k] == least[s][n],
                    "%ld of %ld windows, with %ld checkpoints", k, n, s);
        }
    }
}

static pb_tape_stats both_passes(const pb_model *model, const pb_tape_options *options, long steps,
                                 long *most_checkpoints)
{
    scripted_run *run = run_new(model, options);
    run_to(run, steps);
    assert_ok(run_back(run, 0, -1, &error));
    const pb_tape_stats stats = *pb_tape_get_stats(run->tape);
    *most_checkpoints = run->most_checkpoints;
    run_free(run);
    return stats;
}

// Each budget has room for a checkpoint at every window of its largest frames, and for a different
// number of its smallest.
static void one_level_recomputes_each_substep_at_most_once(void **state)
{
    (void)state;
    for (size_t v = 0; v < COUNT(VARIANTS); v++) {
        pb_model *model = load_scene(RAIN, VARIANTS[v]);
        const long length = RAIN_STEPS * pb_model_substeps(model), windows[] = {0, 0, 1, 0, 16};
        size_t turn = 0;
        for (size_t memory = 300000; memory < 1500000; memory += memory / 10, turn++) {
            const pb_tape_options *options = TAPE(.memory = memory, .window = windows[turn % 5],
                                                  .steps = turn % 3 ? 0 : RAIN_STEPS);
            long checkpoints;
            const long count =
                both_passes(model, options, RAIN_STEPS, &checkpoints).recomputed_substeps;
            require(count <= length && (count > 0 || memory > 500000),
                    "[%s], %zu bytes: %ld of %ld", VARIANTS[v], memory, count, length);
        }
        pb_model_free(model);
    }
}

// The first pass counts towards the optimum's forward runs, and each window is then recorded once.
// Without a horizon the first pass cannot be the optimum's, and is paid for again.
static void recomputation_stays_near_the_binomial_bound(void **state)
{
    (void)state;
    cost_table least;
    fill_least_costs(least);
    pb_model *model = load_scene(RAIN, "contact=disable limit=disable");
    for (size_t memory = 20000; memory < 40000; memory += memory / 4)
        for (long horizon = 0; horizon <= MOST_WINDOWS; horizon += MOST_WINDOWS) {
            long checkpoints;
            const pb_tape_stats stats =
                both_passes(model, TAPE(.memory = memory, .window = 1, .steps = horizon),
                            MOST_WINDOWS, &checkpoints);
            require(checkpoints >= 2 && checkpoints <= MOST_CHECKPOINTS, "%ld", checkpoints);
            const long bound = least[checkpoints][MOST_WINDOWS] + (horizon ? 0 : MOST_WINDOWS);
            require(stats.recomputed_substeps <= bound + bound / 10,
                    "%ld checkpoints, horizon %ld: %ld substeps, for a bound of %ld", checkpoints,
                    horizon, stats.recomputed_substeps, bound);
        }
    pb_model_free(model);
}

SUITE(tape, cmocka_unit_test(every_window_and_budget_gives_the_same_bits_twice),
      cmocka_unit_test(the_least_budgets_work_or_say_what_would),
      cmocka_unit_test(recording_goes_on_after_a_rewind),
      cmocka_unit_test(a_wanted_field_has_the_same_bits_alone),
      cmocka_unit_test(the_binomial_rule_is_optimal),
      cmocka_unit_test(one_level_recomputes_each_substep_at_most_once),
      cmocka_unit_test(recomputation_stays_near_the_binomial_bound))
