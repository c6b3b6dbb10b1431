// A caller's options, as further parts of a task.
#include "src/io/task/task.h"

static pb_status add_load_options(arena *memory, const pb_load_options *given,
                                  pb_load_options *load, pb_error *error)
{
    const pb_load_options own = *load;
    TRY(options_read(load, sizeof *load, given, error));
    if (load->override_count) TRY(check_handle(load->overrides, "list of overrides", error));
    pb_override *all = ARENA_ARRAY(memory, pb_override, own.override_count + load->override_count);
    if (!all) return error_no_memory(error);
    size_t count = 0;
    for (size_t i = 0; i < own.override_count; i++) {
        bool is_replaced = false;
        for (size_t k = 0; k < load->override_count; k++)
            is_replaced |= load->overrides[k].name &&
                           strcmp(load->overrides[k].name, own.overrides[i].name) == 0;
        if (!is_replaced) all[count++] = own.overrides[i];
    }
    for (size_t k = 0; k < load->override_count; k++) all[count++] = load->overrides[k];
    load->size = sizeof *load;
    load->overrides = all;
    load->override_count = count;
    load->lenient |= own.lenient;
    load->floating |= own.floating;
    return PB_OK;
}

// The items of a list are as far apart as the first one's `size` says.
static pb_status read_item(void *item, size_t size, const void *list, size_t index, pb_error *error)
{
    TRY(check_handle(list, "list", error));
    size_t stride;
    memcpy(&stride, list, sizeof stride);
    return options_read(item, size, (const char *)list + stride * index, error);
}

static pb_status add_lists(arena *memory, const pb_optimize_options *options,
                           task_description *task, pb_error *error)
{
    for (size_t i = 0; i < options->setting_count; i++) {
        TRY(check_handle(options->settings, "list of settings", error));
        const pb_setting given = options->settings[i];
        TRY(check_handle(given.entries, "name of a setting's entries", error));
        const task_setting setting = {given, arena_format(memory, "%.200s", given.entries), true};
        TASK_APPEND(memory, task->settings, task->setting_count, setting, error);
    }
    for (size_t i = 0; i < options->variable_count; i++) {
        task_variable added = {.place = arena_format(memory, "variables[%zu]", i)};
        TRY(task_blame(added.place,
                       read_item(&added.given, sizeof added.given, options->variables, i, error),
                       error));
        TASK_APPEND(memory, task->variables, task->variable_count, added, error);
    }
    for (size_t i = 0; i < options->cost_count; i++) {
        task_cost added = {.place = arena_format(memory, "costs[%zu]", i)};
        TRY(task_blame(added.place,
                       read_item(&added.given, sizeof added.given, options->costs, i, error),
                       error));
        TASK_APPEND(memory, task->costs, task->cost_count, added, error);
    }
    return PB_OK;
}

pb_status task_add_options(arena *memory, const pb_optimize_options *options,
                           task_description *task, pb_error *error)
{
    const pb_optimize_options file = task->options;
    pb_optimize_options *all = &task->options;
    *all = *options;
    if (all->keyframe) task->keyframe_place = NULL;
    if (all->method || all->samples || all->clip || all->truncate) task->search_place = NULL;
    if (all->steps || all->duration) {
        task->horizon_place = NULL;
    } else {
        all->steps = file.steps;
        all->duration = file.duration;
    }
#define INHERIT(member) all->member = all->member ? all->member : file.member
    INHERIT(keyframe);
    INHERIT(method);
    INHERIT(iterations);
    INHERIT(tolerance);
    INHERIT(learning_rate);
    INHERIT(starts);
    INHERIT(spread);
    INHERIT(samples);
    INHERIT(noise);
    INHERIT(clip);
    INHERIT(truncate);

    if (!all->resume) INHERIT(lookahead);
#undef INHERIT
    all->seed += file.seed;
    if (!all->softening.length && !all->resume) all->softening = file.softening;
    TRY(add_load_options(memory, options->load, &task->load, error));
    return add_lists(memory, options, task, error);
}
