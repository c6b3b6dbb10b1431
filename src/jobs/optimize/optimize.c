// pb_optimize: reads a task, searches, and writes what was found.
#include <stdlib.h>

#include "src/io/sources.h"
#include "src/jobs/optimize/result.h"
#include "src/jobs/report/page.h"

static pb_status load_scene(const task_description *task, outcome *made, pb_error *error)
{
    if (task->options.model) return PB_OK;
    if (!task->scene)
        return task_blame(task->place, error_set(error, PB_ERROR_ARGUMENT, "there is no scene"),
                          error);
    made->loaded = pb_model_load(task->scene, &task->load, error);
    return made->loaded ? PB_OK : task_blame(task->scene_place, error->status, error);
}

static pb_status solve(search *s, const task_description *task, outcome *made, pb_error *error)
{
    const pb_optimize_options *options = &task->options;
    const bool writes = s->group->given.rank == 0;
    if (writes && options->output) TRY(output_check_path(options->output, error));
    if (writes && options->report) TRY(page_check_path(options->report, error));
    TRY(search_run(s, error));
    TRY(result_fill(s, task, made, error));
    if (writes && options->output) TRY(output_write(s->p, made->table, options->output, error));
    return writes && options->report ? optimize_report(s, made, error) : PB_OK;
}

static pb_status run_task(arena *memory, const char *path, const pb_optimize_options *options,
                          team *group, outcome *made, pb_error *error)
{
    task_description task = {0};
    problem p;
    if (path) TRY(task_read(memory, path, &task, error));
    TRY(task_add_options(memory, options, &task, error));
    TRY(load_scene(&task, made, error));
    const pb_model *model = made->loaded ? made->loaded : options->model;
    TRY(team_check_same(group, sources_checksum(model), "the files of the scene", error));
    TRY(problem_build(memory, model, &task, &p, error));
    TRY(team_check_same(group, problem_checksum(&p), "the task", error));
    search s;
    pb_status status = search_open(&s, memory, &p, &task, group, error);
    if (status == PB_OK) status = solve(&s, &task, made, error);
    search_close(&s);
    return status;
}

pb_optimize_result *pb_optimize(const char *path, const pb_optimize_options *options,
                                pb_error *error)
{
    pb_error own_error;
    if (!error) error = &own_error;
    pb_optimize_options given;
    if (options_read(&given, sizeof given, options, error) != PB_OK) return NULL;
    arena memory = {0};
    team group;
    outcome *made = calloc(1, sizeof *made);
    pb_status status = team_open(&group, given.team, &memory, error);
    if (status == PB_OK) {
        status =
            made ? run_task(&memory, path, &given, &group, made, error) : error_no_memory(error);
        status = team_close(&group, status, error);
    }
    arena_free(&memory);
    if (status == PB_OK) return &made->shown;
    pb_optimize_free((pb_optimize_result *)made);
    return NULL;
}

void pb_optimize_free(pb_optimize_result *result)
{
    outcome *made = (outcome *)result;
    if (!made) return;
    pb_model_free(made->loaded);
    arena_free(&made->memory);
    free(made);
}
