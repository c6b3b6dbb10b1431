// Whole substeps: the same bits however they are run, no allocation once warm, and recovery from a
// refused one.
#include <stdlib.h>

#include "pullback/pullback.h"
#include "tests/support/allocator.h"
#include "tests/support/lane_numbers.h"

// Bodies that meet each other, the floor and a blade, with a pin and an emitter.
static const char MIXTURE[] =
    "<pullback version='1'><option timestep='0.002' substeps='2'/>"
    "<domain cell='0.02' friction='0.3'/>"
    "<mpm name='a' material='muscle' young='5e3' per_particle='density fibre' vel='0.3 0 -0.4' "
    "viscosity='1' sampling='random'>"
    "<shape type='box' size='0.03 0.02 0.02' pos='0 0 0.022'/><pin particles='0'/></mpm>"
    "<mpm name='b' material='sand' young='8e3' vel='-0.3 0.1 -0.2'><shape size='0.025' pos='0.06 0 "
    "0.03'/></mpm>"
    "<mpm name='c' material='liquid' bulk='5e3'><emitter size='0.015' pos='0.03 0 0.07' speed='2' "
    "start='0.003' duration='0.02'/></mpm>"
    "<tool name='knife' type='box' size='0.001 0.05 0.03' pos='0.063 0 0.07' vel='0 0 -0.5' "
    "cuts='true'/></pullback>";

// Enough particles for three threads, in several chunks and many blocks.
static const char CROWD[] =
    "<pullback version='1'><option timestep='0.002' substeps='2'/><domain cell='0.02' "
    "friction='0.3'/>"
    "<mpm name='a' material='muscle' young='5e3' vel='0.3 0 -0.4' angvel='1 2 3' sampling='random'>"
    "<shape type='box' size='0.12 0.12 0.05' pos='0 0 0.051'/></mpm></pullback>";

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

// The loss is on every body's centre of mass at every step.
static pb_status go_back(const plan *p, pb_tape *tape, outcome *result, pb_error *error)
{
    pb_tape_rewind(tape);
    for (int step = 0; step < p->steps; step++) {
        for (pb_field f = 0; f < pb_model_field_count(p->model); f++)
            if (strstr(pb_model_field_info(p->model, f)->name, ".com"))
                TRY(pb_grad_add(tape, f, (double[]){1, -2, 3}, 3, error));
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
    const outcome made = {.numbers =
                              calloc(3 * pb_model_state_length(model) + 1000, sizeof(double))};
    require(made.numbers, "out of memory");
    return made;
}

static void assert_same_outcome(const char *what, const outcome *got, const outcome *wanted)
{
    assert_int_equal(got->count, wanted->count);
    assert_same_bits(what, got->numbers, wanted->numbers, wanted->count);
}

// Small budgets make substeps run out of room half way, and go again from what they recall.
static void every_budget_gives_the_same_bits(void **state)
{
    (void)state;
    pb_model *model = load_scene(MIXTURE, "");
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

static void every_thread_count_gives_the_same_bits(void **state)
{
    (void)state;
    pb_model *model = load_scene(CROWD, "");
    outcome wanted = outcome_new(model), got = outcome_new(model);
    run((plan){model, 1, 1, {0}}, false, &wanted);
    for (int threads = 2; threads <= 3; threads++) {
        run((plan){model, 1, threads, {0}}, false, &got);
        assert_same_outcome("threads", &got, &wanted);
    }
    free(wanted.numbers), free(got.numbers);
    pb_model_free(model);
}

static void each_refused_allocation_is_survived(void **state)
{
    (void)state;
    pb_model *model = load_scene(MIXTURE, "");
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

SUITE(mpm, cmocka_unit_test(every_budget_gives_the_same_bits),
      cmocka_unit_test(every_thread_count_gives_the_same_bits),
      cmocka_unit_test(each_refused_allocation_is_survived))
