// Tasks: the file, its meeting with the scene, and an iteration of the search if that is small.
#include <math.h>

#include "src/jobs/optimize/problem.h"
#include "tools/fuzz/fuzz.h"

#define TASK "examples/tasks/input.xml"

enum { MOST_SEARCH_WORK = 20000, MOST_WATCHES = 3 };

static bool has_seen_enough(void *watches, const pb_progress *progress)
{
    (void)progress;
    return ++*(int *)watches >= MOST_WATCHES;
}

static void search_briefly(const pb_model *model)
{
    int watches = 0;
    const pb_optimize_options options = {sizeof options,
                                         .model = model,
                                         .iterations = 1,
                                         .threads = 1,
                                         .progress = has_seen_enough,
                                         .context = &watches};
    pb_error error = {0};
    pb_optimize_result *result = pb_optimize(TASK, &options, &error);
    if (succeeded(result ? PB_OK : PB_ERROR_ARGUMENT, &error) && result)
        check_that(!isnan(result->loss), "the loss is a number", "");
    pb_optimize_free(result);
}

void fuzz_task(file_text input)
{
    folder_write(TASK, input);
    arena memory = {.cap = 64 << 20};
    pb_error error = {0};
    task_description task;
    pb_model *model = NULL;
    problem p;
    if (succeeded(task_read(&memory, TASK, &task, &error), &error) && task.scene &&
        succeeded(task_add_options(&memory, &(pb_optimize_options){0}, &task, &error), &error))
        model = pb_model_load(task.scene, &task.load, &error);
    if (model && succeeded(problem_build(&memory, model, &task, &p, &error), &error) &&
        step_work(model) * (double)p.steps * fmax(task.options.starts, 1) *
                fmax(task.options.samples, 1) <=
            MOST_SEARCH_WORK)
        search_briefly(model);
    pb_model_free(model);
    arena_free(&memory);
}
