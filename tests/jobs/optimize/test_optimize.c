#include <math.h>

#include "pullback/optimize.h"
#include "src/jobs/optimize/terms.h"
#include "tests/support/testing.h"

static const char BODIES[] =
    "<mujoco><option timestep='0.1' gravity='0 0 0'/><worldbody>"
    "<body name='a'><freejoint name='a'/><geom size='0.1' mass='1'/></body>"
    "<body name='b' pos='9 0 0'><freejoint name='b'/><geom size='0.1'/></body>"
    "</worldbody></mujoco>";

#define NUMBERS(...) \
    ((pb_numbers){(const double[]){__VA_ARGS__}, COUNT(((const double[]){__VA_ARGS__})), 0})

static void assert_slopes_match_differences(const problem *p, const cost *c, arena *memory)
{
    const size_t cells = problem_cells(p);
    double *table = ARENA_ARRAY(memory, double, cells),
           *slopes = ARENA_ZEROED(memory, double, cells);
    require(table && slopes, "out of memory");
    for (size_t i = 0; i < cells; i++) table[i] = sin(1.7 * (double)(i * i));
    assert_true(cost_total(p, c, table, slopes) > 0);
    for (size_t i = 0; i < cells; i++) {
        const double kept = table[i], step = 1e-6;
        table[i] = kept + step;
        const double above = cost_total(p, c, table, NULL);
        table[i] = kept - step;
        assert_close(slopes[i], (above - cost_total(p, c, table, NULL)) / (2 * step), 1e-6);
        table[i] = kept;
    }
}

static void costs_have_the_slopes_of_their_values(void **state)
{
    (void)state;
    const pb_cost costs[] = {
        {sizeof *costs, .entries = "qpos[a]", .weight = NUMBERS(1, 2, 3, 4, 5, 6, 7)},
        {sizeof *costs, .entries = "xquat[a]", .relative_to = "xquat[b]",
         .target = NUMBERS(1, 2, 3, 4), .weight = NUMBERS(0, 1, 2, 3), .huber = 0.5},
        {sizeof *costs, .entries = "xpos[a]", .relative_to = "xpos[b]", .lower = NUMBERS(0.1)},
        {sizeof *costs, .entries = "xfrc_applied[a]", .derivative = 2, .weight = NUMBERS(1e-3)}};
    const pb_variable push = {sizeof push, .entries = "xfrc_applied[a]"};
    const pb_optimize_options options = {.steps = 3,
                                         .variables = &push,
                                         .variable_count = 1,
                                         .costs = costs,
                                         .cost_count = COUNT(costs)};
    pb_model *model = load_scene(BODIES, "");
    arena memory = {0};
    task_description task = {0};
    problem p;
    assert_ok(task_add_options(&memory, &options, &task, &error));
    assert_ok(problem_build(&memory, model, &task, &p, &error));
    for (size_t i = 0; i < p.cost_count; i++)
        assert_slopes_match_differences(&p, &p.costs[i], &memory);
    arena_free(&memory);
    pb_model_free(model);
}

// The squared distance of the first body's last x from 2. It fails when its calls are used up.
static bool miss(void *calls_left, const pb_candidate *candidate, double *value)
{
    assert_int_equal(candidate->rows[0].field, pb_model_field(candidate->model, "qpos", NULL));
    const size_t at = candidate->rows[0].length - 14;
    const double error = candidate->rows[0].data[at] - 2;
    *value = error * error;
    candidate->cotangents[0].data[at] = 2 * error;
    return --*(long *)calls_left > 0;
}

static void every_method_takes_a_loss_function(void **state)
{
    (void)state;
    pb_model *model = load_scene(BODIES, "");
    const pb_variable push = {sizeof push, "xfrc_applied[a][0]", .knots = 1, .scale = NUMBERS(4)};
    for (pb_method method = PB_METHOD_LBFGS; method <= PB_METHOD_ILQR; method++) {
        long calls_left = 100000;
        const pb_optimize_options options = {.size = sizeof options,
                                             .model = model,
                                             .duration = 1,
                                             .variables = &push,
                                             .variable_count = 1,
                                             .loss = miss,
                                             .method = method,
                                             .starts = 3,
                                             .softening = NUMBERS(0.01),
                                             .threads = 2,
                                             .context = &calls_left};
        pb_optimize_result *result = pb_optimize(NULL, &options, NULL);
        require(result, "method %d failed", method);
        assert_close(result->initial_loss, 4, 0);
        assert_close(result->values[2].data[6], 2 / 0.55, 1e-4); // x = F h^2 n (n + 1) / 2
        pb_optimize_free(result);

        pb_error error;
        calls_left = 9;
        assert_null(pb_optimize(NULL, &options, &error));
        assert_int_equal(error.status, PB_ERROR_INTERRUPTED);

        pb_optimize_options of_a_fit = options;
        of_a_fit.method = PB_METHOD_LM;
        assert_null(pb_optimize(NULL, &of_a_fit, &error));
        assert_string_equal(error.message, "the method of a search is lbfgs, adam or ilqr");
    }
    pb_model_free(model);
}

static void nothing_is_no_task(void **state)
{
    (void)state;
    pb_error error;
    assert_null(pb_optimize(NULL, NULL, &error));
    assert_string_equal(error.message, "there is no scene");
    assert_null(pb_optimize(
        NULL, &(pb_optimize_options){sizeof(pb_optimize_options), .cost_count = 1}, &error));
    assert_string_equal(error.message, "costs[0]: the list is NULL");
    pb_optimize_free(NULL);
}

SUITE(optimize, cmocka_unit_test(costs_have_the_slopes_of_their_values),
      cmocka_unit_test(every_method_takes_a_loss_function), cmocka_unit_test(nothing_is_no_task))
