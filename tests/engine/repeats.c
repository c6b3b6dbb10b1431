#include "tests/engine/repeats.h"

#include <stdlib.h>
#include <string.h>

#include "pullback/pullback.h"
#include "src/io/names.h"
#include "tests/support/allocator.h"
#include "tests/support/testing.h"

typedef struct {
    const pb_model *model;
    int steps, threads;
    pb_tape_options tape;
} plan;

typedef struct {
    double *numbers; // the whole state at the end, and then every gradient
    size_t count, peak_bytes;
    int failures;
} outcome;

// A call may fail once for want of memory, and is then tried again.
static bool has_failed(bool is_failure, const pb_error *error, outcome *result)
{
    require(!is_failure || (error->status == PB_ERROR_MEMORY && ++result->failures == 1), "%s",
            error->message);
    return is_failure;
}

#define PERSIST(succeeds) \
    while (has_failed(!(succeeds), &error, result)) continue

// The loss is on every body's centre of mass, and every sensor's reading, at every step.
static pb_status go_back(const plan *p, pb_tape *tape, outcome *result, pb_error *error)
{
    double *weights = result->numbers + pb_model_state_length(p->model);
    pb_tape_rewind(tape);
    for (int step = 0; step < p->steps; step++) {
        for (pb_field f = 0; f < pb_model_field_count(p->model); f++) {
            const pb_field_info *info = pb_model_field_info(p->model, f);
            const char *dot = strrchr(info->name, '.');
            if (!dot || word_index("com com_vel reading displacement depth", dot + 1, false) < 0)
                continue;
            for (size_t i = 0; i < info->length; i++) weights[i] = (double[]){1, -2, 3}[i % 3];
            TRY(pb_grad_add(tape, f, weights, info->length, error));
        }
        TRY(pb_step_back(tape, error));
    }
    result->count = pb_model_state_length(p->model);
    for (pb_field f = 0; f < pb_model_field_count(p->model); f++) {
        const pb_field_info *info = pb_model_field_info(p->model, f);
        if (info->role == PB_OUTPUT) continue;
        TRY(pb_grad_get(tape, f, result->numbers + result->count, info->length, error));
        result->count += info->length;
    }
    return PB_OK;
}

static void run_on(const plan *p, pb_sim *sim, pb_tape *tape, outcome *result)
{
    pb_error error = {0};
    pb_tape_clear(tape);
    PERSIST(pb_sim_reset(sim, NULL, &error) == PB_OK);
    for (int step = 0; step < p->steps; step++) PERSIST(pb_step(sim, &error) == PB_OK);
    PERSIST(pb_sim_save(sim, result->numbers, pb_model_state_length(p->model), &error) == PB_OK);
    PERSIST(go_back(p, tape, result, &error) == PB_OK);
    result->peak_bytes = pb_tape_get_stats(tape)->peak_bytes;
}

// Runs it again if `is_repeated`, which must allocate nothing.
static void run(plan p, bool is_repeated, outcome *result)
{
    pb_error error = {0};
    pb_sim *sim;
    pb_tape *tape;
    p.tape.size = sizeof p.tape;
    result->failures = 0;
    PERSIST(sim = pb_sim_new(
                p.model, &(pb_sim_options){sizeof(pb_sim_options), .threads = p.threads}, &error));
    PERSIST(tape = pb_tape_new(sim, &p.tape, &error));
    run_on(&p, sim, tape, result);
    const long requests = allocator_requests();
    if (is_repeated) run_on(&p, sim, tape, result);
    assert_int_equal(allocator_requests(), requests);
    pb_tape_free(tape);
    pb_sim_free(sim);
}

static outcome outcome_new(const pb_model *model)
{
    size_t count = pb_model_state_length(model);
    for (pb_field f = 0; f < pb_model_field_count(model); f++)
        count += pb_model_field_info(model, f)->length;
    const outcome made = {.numbers = calloc(count, sizeof(double))};
    require(made.numbers, "out of memory");
    return made;
}

static void assert_same_outcome(const char *what, const outcome *got, const outcome *wanted)
{
    assert_int_equal(got->count, wanted->count);
    assert_same_bits(what, got->numbers, wanted->numbers, wanted->count);
}

// Small budgets make substeps run out of room half way, and go again from what they recall.
void assert_same_for_every_budget(const char *scene)
{
    pb_model *model = load_scene(scene, "");
    outcome wanted = outcome_new(model), got = outcome_new(model);
    run((plan){model, 6, 1, {0}}, true, &wanted);
    run((plan){model, 6, 1, {.window = 3}}, true, &got);
    assert_same_outcome("a window", &got, &wanted);
    for (size_t share = 3; share < 10; share++) {
        run((plan){model, 6, 1, {.memory = wanted.peak_bytes * share / 12}}, false, &got);
        assert_same_outcome("a budget", &got, &wanted);
    }
    free(wanted.numbers), free(got.numbers);
    pb_model_free(model);
}

void assert_same_for_every_thread_count(const char *scene)
{
    pb_model *model = load_scene(scene, "");
    outcome wanted = outcome_new(model), got = outcome_new(model);
    run((plan){model, 1, 1, {0}}, false, &wanted);
    for (int threads = 2; threads <= 3; threads++) {
        run((plan){model, 1, threads, {0}}, false, &got);
        assert_same_outcome("threads", &got, &wanted);
    }
    free(wanted.numbers), free(got.numbers);
    pb_model_free(model);
}

void assert_survives_refused_allocations(const char *scene)
{
    pb_model *model = load_scene(scene, "");
    outcome wanted = outcome_new(model), got = outcome_new(model);
    const plan p = {model, 2, 1, {.window = 3}};
    run(p, false, &wanted);
    const long blocks = allocator_blocks();
    for (long count = 0; count == 0 || got.failures; count++) {
        allocator_refuse_after(count);
        run(p, false, &got);
        assert_int_equal(got.failures, allocator_has_refused());
        allocator_refuse_after(-1);
        assert_int_equal(allocator_blocks(), blocks);
        assert_same_outcome("after a refusal", &got, &wanted);
    }
    free(wanted.numbers), free(got.numbers);
    pb_model_free(model);
}
