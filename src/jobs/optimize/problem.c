// The table of a task: its horizon, its fields and their given values.
#include "src/jobs/optimize/problem.h"

#include <math.h>
#include <zlib.h>

#include "src/base/memory.h"
#include "src/io/decimal.h"
#include "src/io/trajectory.h"
#include "src/jobs/states.h"

enum { MOST_STEPS = 100000000 };

static pb_status read_horizon(const pb_optimize_options *options, problem *p, pb_error *error)
{
    if ((options->steps != 0) == (options->duration != 0))
        return error_set(error, PB_ERROR_ARGUMENT, "the horizon needs either steps or a duration");
    const double steps =
        options->steps ? (double)options->steps : round(options->duration / p->timestep);
    if (!(steps >= 1 && steps <= MOST_STEPS))
        return error_set(error, PB_ERROR_ARGUMENT,
                         "the horizon is %s steps of %s s, but must be from 1 to %d",
                         decimal_from(steps).text, decimal_from(p->timestep).text, MOST_STEPS);
    p->steps = (size_t)steps;
    return PB_OK;
}

typedef enum { UNUSED, OBSERVED, GIVEN, VARIED } field_use;

static pb_status note_use(arena *memory, const problem *p, const char *names, field_use use,
                          field_use *uses, pb_error *error)
{
    entry_list entries;
    TRY(entries_select(memory, p->model, names, &entries, error));
    for (size_t i = 0; i < entries.count; i++) {
        const field_entry entry = entries.items[i];
        if (use >= GIVEN && entry.info->role == PB_OUTPUT)
            return error_set(error, PB_ERROR_ARGUMENT,
                             "%s is an output: it can have a cost, but cannot be %s",
                             entry.info->name, use == GIVEN ? "set" : "varied");
        if (use > uses[entry.field]) uses[entry.field] = use;
    }
    return PB_OK;
}

static pb_status note_uses(arena *memory, const task_description *task, const problem *p,
                           field_use *uses, pb_error *error)
{
#define NOTE(place, names, use) \
    TRY(task_blame(place, note_use(memory, p, names, use, uses, error), error))
    for (size_t i = 0; i < task->setting_count; i++)
        NOTE(task->settings[i].place, task->settings[i].given.entries, GIVEN);
    for (size_t i = 0; i < task->variable_count; i++)
        NOTE(task->variables[i].place, task->variables[i].given.entries, VARIED);
    for (size_t i = 0; i < task->cost_count; i++) {
        const task_cost *written = &task->costs[i];
        NOTE(written->place, written->given.entries, OBSERVED);
        if (written->given.relative_to) NOTE(written->place, written->given.relative_to, OBSERVED);
    }
    if (task->options.observe) NOTE("observe", task->options.observe, OBSERVED);
#undef NOTE
    return PB_OK;
}

// The rigid start is given, and so is each input or other state that the keyframe sets. Particles
// are too many for every row, and are in the table only if the task mentions them.
static pb_status note_start(arena *memory, const problem *p, pb_field field, field_use *use,
                            pb_error *error)
{
    const pb_field_info *info = pb_model_field_info(p->model, field);
    if (*use >= GIVEN || info->length == 0 || info->role > PB_INPUT) return PB_OK;
    const arena_mark mark = arena_position(memory);
    double *both = ARENA_ARRAY(memory, double, 2 * info->length);
    if (!both) return error_no_memory(error);
    TRY(pb_model_get(p->model, p->keyframe, field, both, info->length, error));
    TRY(pb_model_get(p->model, NULL, field, both + info->length, info->length, error));
    if ((info->role == PB_STATE && state_is_rigid(info)) ||
        memcmp(both, both + info->length, sizeof *both * info->length) != 0)
        *use = GIVEN;
    arena_rewind(memory, mark);
    return PB_OK;
}

static pb_status lay_out_channels(arena *memory, const task_description *task, problem *p,
                                  pb_error *error)
{
    const int field_count = pb_model_field_count(p->model);
    field_use *uses = ARENA_ZEROED(memory, field_use, field_count);
    p->channels = ARENA_ARRAY(memory, channel, field_count);
    p->channel_of = ARENA_ZEROED(memory, channel *, field_count);
    if (memory->failed) return error_no_memory(error);
    for (pb_field field = 0; field < field_count; field++)
        TRY(task_blame(task->keyframe_place, note_start(memory, p, field, &uses[field], error),
                       error));
    TRY(note_uses(memory, task, p, uses, error));
    for (pb_field field = 0; field < field_count; field++) {
        if (uses[field] == UNUSED) continue;
        channel *added = p->channel_of[field] = &p->channels[p->channel_count++];
        *added = (channel){.field = field,
                           .info = pb_model_field_info(p->model, field),
                           .column = p->width,
                           .is_given = uses[field] >= GIVEN,
                           .is_varied = uses[field] == VARIED,
                           .is_read = ARENA_ARRAY(memory, bool, p->steps + 1)};
        if (!added->is_read) return error_no_memory(error);
        memset(added->is_read, task->options.loss != NULL, p->steps + 1);
        p->width += added->info->length;
    }
    return PB_OK;
}

// A search needs at least the base, a rollout's table and its cotangents.
static pb_status check_memory(const problem *p, pb_error *error)
{
    const double bytes = 3.0 * sizeof(double) * (double)(p->steps + 1) * (double)p->width;
    const memory_room room = memory_available();
    if (bytes <= room.bytes) return PB_OK;
    return error_set(error, PB_ERROR_ARGUMENT,
                     "%zu steps of %zu numbers need %.3g GB of memory or more, but %s %.3g GB: "
                     "shorten the horizon, or lengthen the timestep",
                     p->steps, p->width, 1e-9 * bytes, room.limit, 1e-9 * room.bytes);
}

static pb_status fill_base(arena *memory, problem *p, pb_error *error)
{
    p->base = ARENA_ZEROED(memory, double, problem_cells(p));
    if (!p->base) return error_no_memory(error);
    EACH_CHANNEL (c, p)
        if (c->info->role != PB_OUTPUT)
            TRY(pb_model_get(p->model, p->keyframe, c->field, p->base + c->column, c->info->length,
                             error));
    for (size_t row = 1; row <= p->steps; row++)
        memcpy(p->base + row * p->width, p->base, sizeof *p->base * p->width);
    return PB_OK;
}

pb_status problem_select(arena *memory, const problem *p, const char *names, entry_list *entries,
                         size_t **columns, pb_error *error)
{
    TRY(entries_select(memory, p->model, names, entries, error));
    *columns = ARENA_ARRAY(memory, size_t, entries->count);
    if (!*columns) return error_no_memory(error);
    for (size_t i = 0; i < entries->count; i++)
        (*columns)[i] = p->channel_of[entries->items[i].field]->column + entries->items[i].index;
    return PB_OK;
}

pb_status problem_series(arena *memory, const problem *p, const char *name, pb_numbers given,
                         entry_list entries, series *made, pb_error *error)
{
    for (size_t i = 0; i < entries.count; i++)
        if (entries.items[i].info->role != PB_INPUT && given.length != 1 &&
            given.length != entries.count)
            return error_set(error, PB_ERROR_ARGUMENT, "%s has %zu numbers for %zu %s", name,
                             given.length, entries.count, entries.count == 1 ? "entry" : "entries");
    return series_from_numbers(memory, name, given, entries.count, (row_span){0, p->steps - 1},
                               (row_span){0, p->steps}, made, error);
}

pb_status problem_read(arena *memory, problem *p, const char *path, const char *columns,
                       entry_list entries, series *made, pb_error *error)
{
    TRY(series_from_file(memory, path, columns, entries, p->timestep, made, error));
    if (made->notice) TASK_APPEND(memory, p->notices, p->notice_count, made->notice, error);
    return PB_OK;
}

pb_status problem_set(arena *memory, problem *p, entry_list entries, const size_t *columns,
                      const series *values, pb_error *error)
{
    for (size_t i = 0; i < entries.count; i++) {
        const pb_field_info *info = entries.items[i].info;
        const size_t last = info->role == PB_INPUT ? p->steps - 1 : 0;
        double *cells = p->base + columns[i];
        series_sample(values, i, last, cells, p->width);
        for (size_t row = 0; row <= p->steps; row++) {
            const double value = cells[row * p->width] =
                cells[(row < last ? row : last) * p->width];
            if (value >= info->lower && value <= info->upper) continue;
            const char *name = trajectory_entry_name(memory, info, entries.items[i].index);
            if (!name) return error_no_memory(error);
            return error_set(error, PB_ERROR_ARGUMENT, "%.200s is %s, outside its bounds %s to %s",
                             name, decimal_from(value).text, decimal_from(info->lower).text,
                             decimal_from(info->upper).text);
        }
    }
    return PB_OK;
}

static pb_status apply_setting(arena *memory, problem *p, pb_setting given, pb_error *error)
{
    entry_list entries;
    size_t *columns;
    series values;
    TRY(problem_select(memory, p, given.entries, &entries, &columns, error));
    TRY(problem_series(memory, p, "the value", given.value, entries, &values, error));
    return problem_set(memory, p, entries, columns, &values, error);
}

static pb_status apply_settings(arena *memory, const task_description *task, bool only_callers,
                                problem *p, pb_error *error)
{
    for (const task_setting *s = task->settings; s < task->settings + task->setting_count; s++)
        if (s->is_callers || !only_callers)
            TRY(task_blame(s->place, apply_setting(memory, p, s->given, error), error));
    return PB_OK;
}

static pb_status apply_earlier_output(arena *memory, const char *path, problem *p, pb_error *error)
{
    for (const variable *v = p->variables; v < p->variables + p->variable_count; v++) {
        series values;
        TRY(problem_read(memory, p, path, NULL, v->entries, &values, error));
        TRY(problem_set(memory, p, v->entries, v->columns, &values, error));
    }
    return PB_OK;
}

pb_status problem_build(arena *memory, const pb_model *model, const task_description *task,
                        problem *p, pb_error *error)
{
    const pb_optimize_options *options = &task->options;
    *p = (problem){
        .model = model, .keyframe = options->keyframe, .timestep = pb_model_timestep(model)};
    const bool has_horizon = options->steps || options->duration || task->horizon_place;
    TRY(task_blame(has_horizon ? task->horizon_place : task->place, read_horizon(options, p, error),
                   error));
    if (task->variable_count == 0 || (task->cost_count == 0 && !options->loss))
        return task_blame(task->place,
                          error_set(error, PB_ERROR_ARGUMENT, "there is no %s",
                                    task->variable_count ? "cost" : "variable"),
                          error);
    TRY(lay_out_channels(memory, task, p, error));
    TRY(task_blame(task->horizon_place, check_memory(p, error), error));
    TRY(fill_base(memory, p, error));
    TRY(apply_settings(memory, task, false, p, error));
    TRY(variables_build(memory, task, p, error));
    TRY(apply_settings(memory, task, true, p, error));
    if (options->resume) TRY(apply_earlier_output(memory, options->resume, p, error));
    TRY(variables_refit(memory, p, error));
    return costs_build(memory, task, p, error);
}

static uint32_t add_numbers(uint32_t sum, const double *numbers, size_t count)
{
    return (uint32_t)crc32_z(sum, (const Bytef *)numbers, sizeof *numbers * count);
}

uint32_t problem_checksum(const problem *p)
{
    uint32_t sum = add_numbers(0, p->base, problem_cells(p));
    sum = add_numbers(add_numbers(sum, p->lower, p->size), p->upper, p->size);
    for (const cost *c = p->costs; c < p->costs + p->cost_count; c++) {
        const size_t count = c->entries.count;
        sum = add_numbers(add_numbers(sum, c->lower, count), c->upper, count);
        sum = add_numbers(add_numbers(sum, c->weights, count), c->row_weights, p->steps + 1);
        sum = add_numbers(sum, c->targets, p->steps * c->target_stride + count);
    }
    return sum;
}
