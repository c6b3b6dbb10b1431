#include "src/jobs/point.h"

#include <math.h>
#include <stdint.h>

#include "src/jobs/random.h"

// In the input's own unit. It wakes the parameters that multiply an input and breaks the scene's
// symmetries, and does not throw a small body about.
#define INPUT_AMPLITUDE 0.01

static pb_status add_variables(experiment *test)
{
    const int field_count = pb_model_field_count(test->model);
    test->variables = ARENA_ZEROED(&test->memory, variable, field_count);
    test->values = ARENA_ARRAY(&test->memory, pb_values, field_count);
    if (test->memory.failed) return error_no_memory(test->error);
    for (pb_field field = 0; field < field_count; field++) {
        const pb_field_info *info = pb_model_field_info(test->model, field);
        if (info->role == PB_OUTPUT || info->length == 0) continue;
        const size_t rows = info->role == PB_INPUT ? (size_t)test->options.steps : 1;
        if (rows > SIZE_MAX / 64 / info->length) return error_no_memory(test->error);
        const size_t length = rows * info->length;
        double *values = ARENA_ARRAY(&test->memory, double, length);
        if (!values) return error_no_memory(test->error);
        test->values[test->variable_count] = (pb_values){field, values, length};
        test->variables[test->variable_count++] = (variable){field, info, length, values, NULL};
    }
    test->rollout.values = test->values;
    test->rollout.value_count = test->variable_count;
    return PB_OK;
}

// Sets the caller's values, and the first row of those that have one for each step.
static pb_status set_given(const experiment *test, pb_sim *sim)
{
    for (size_t i = 0; i < test->options.value_count; i++) {
        pb_values given = test->options.values[i];
        const variable *target = experiment_variable(test, given.field);
        if (target && given.length == target->length) given.length = target->info->length;
        TRY(pb_set(sim, given.field, given.data, given.length, test->error));
    }
    return PB_OK;
}

static const pb_values *find_given(const experiment *test, pb_field field)
{
    for (size_t i = test->options.value_count; i-- > 0;)
        if (test->options.values[i].field == field) return &test->options.values[i];
    return NULL;
}

// Turns the first row into a sine wave around it, with a period of 20 to 60 steps for each entry.
static void move_input(variable *input, unsigned seed)
{
    const pb_field_info *info = input->info;
    random_stream stream = random_start(seed, PURPOSE_MOTION, info->name);
    for (size_t entry = 0; entry < info->length; entry++) {
        const double centre = input->values[entry];
        const double phase = random_between(&stream, 0, 2 * M_PI);
        const double rate = 2 * M_PI / random_between(&stream, 20, 60);
        for (size_t step = 0; step < input->length / info->length; step++) {
            const double value = centre + INPUT_AMPLITUDE * sin(phase + rate * (double)step);
            input->values[step * info->length + entry] =
                fmin(fmax(value, info->lower), info->upper);
        }
    }
}

static pb_status read_variable(const experiment *test, pb_sim *sim, variable *target)
{
    TRY(pb_get(sim, target->field, target->values, target->info->length, test->error));
    if (target->info->role != PB_INPUT) return PB_OK;
    const pb_values *given = find_given(test, target->field);
    if (!given) {
        move_input(target, test->options.seed);
        return PB_OK;
    }
    for (size_t i = 0; i < target->length; i++) target->values[i] = given->data[i % given->length];
    return PB_OK;
}

static pb_status settle(const experiment *test, pb_sim *sim)
{
    for (long step = 0; step < test->options.settle; step++) {
        if (experiment_should_stop(test))
            return error_set(test->error, PB_ERROR_INTERRUPTED, "interrupted");
        TRY(pb_step(sim, test->error));
    }
    return PB_OK;
}

static pb_status read_point(experiment *test, pb_sim *sim)
{
    TRY(pb_sim_reset(sim, test->options.keyframe, test->error));
    TRY(set_given(test, sim));
    TRY(settle(test, sim));
    for (size_t i = 0; i < test->variable_count; i++)
        TRY(read_variable(test, sim, &test->variables[i]));

    const size_t length = pb_model_state_length(test->model);
    double *start = ARENA_ARRAY(&test->memory, double, length);
    if (!start) return error_no_memory(test->error);
    test->rollout.start = start;
    test->rollout.start_length = length;
    return pb_sim_save(sim, start, length, test->error);
}

pb_status point_choose(experiment *test)
{
    TRY(add_variables(test));
    const pb_sim_options options = {.size = sizeof options, .threads = test->options.threads};
    pb_sim *sim = pb_sim_new(test->model, &options, test->error);
    if (!sim) return test->error->status;
    const pb_status status = read_point(test, sim);
    pb_sim_free(sim);
    return status;
}
