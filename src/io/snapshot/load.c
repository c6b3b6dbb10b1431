// All of a snapshot is read and checked in buffers of its own, before the simulation takes them.
#include <errno.h>
#include <limits.h>
#include <stdio.h>

#include "pullback/snapshot.h"
#include "src/engine/sim.h"
#include "src/io/path.h"
#include "src/io/snapshot/format.h"
#include "src/io/sources.h"

typedef struct {
    const pb_model *model;
    model_identity identity;
    name_table field_names;
    field_values values;
    uint64_t step_count;
    const char *model_name;
    bool has_clock, *has_field, has_hidden[SOLVER_COUNT], *has_option;
    char change[400]; // the first way in which the scene differs, or empty
    pb_error *error;
} loader;

#define refuse_model(job, format, ...)                                                  \
    error_set((job)->error, PB_ERROR_ARGUMENT,                                          \
              "the snapshot is of another model, '%.100s': " format, (job)->model_name, \
              __VA_ARGS__)

#define note_change(job, ...) \
    ((job)->change[0] ? (void)0 : (void)snprintf((job)->change, sizeof(job)->change, __VA_ARGS__))

static pb_status take_field(loader *job, container_item item)
{
    const name_entry *named = names_find(&job->field_names, item.name.bytes);
    const size_t count = item.value.length / sizeof(double);
    if (!named) return refuse_model(job, "this one has no field %.200s", item.name.bytes);
    const declared_field *f = &job->model->fields[named->index];
    if (count != f->info.length)
        return refuse_model(job, "its %.200s has %zu entries, not %zu", f->info.name, count,
                            f->info.length);
    double *values = field_data(f, &job->values);
    take_numbers(item.value.bytes, values, count);
    job->has_field[named->index] = true;
    return f->info.role == PB_STATE ? field_check_finite(f, values, job->error)
                                    : field_check_bounds(f, values, job->error);
}

static pb_status take_hidden(loader *job, container_item item)
{
    const pb_model *model = job->model;
    int s = 0;
    while (s < model->slot_count && strcmp(slot_name(&model->slots[s]), item.name.bytes) != 0) s++;
    if (s == model->slot_count ||
        hidden_length(&model->slots[s]) != item.value.length / sizeof(double))
        return refuse_model(job, "the hidden state of its %.100s solver does not fit this one",
                            item.name.bytes);
    const char *next = item.value.bytes;
    for (state_run run = {0}; next_hidden_run(&model->slots[s], &run);)
        next = take_numbers(
            next, job->values.of[PB_STATE] + model->slots[s].offsets[PB_STATE] + run.first,
            run.length);
    job->has_hidden[s] = true;
    return PB_OK;
}

// A file may have moved or been renamed.
static void compare_file(loader *job, container_item item)
{
    uint64_t checksum;
    take_numbers(item.value.bytes, &checksum, 1);
    for (size_t i = 0; i < job->identity.file_count; i++)
        if (job->identity.files[i].checksum == checksum) return;
    note_change(job, "it was loaded from another text of %.200s", item.name.bytes);
}

static void compare_option(loader *job, container_item item)
{
    for (size_t i = 0; i < job->identity.option_count; i++) {
        const pb_override own = job->identity.options[i];
        if (strcmp(own.name, item.name.bytes) != 0 || strcmp(own.value, item.value.bytes) != 0)
            continue;
        job->has_option[i] = true;
        return;
    }
    note_change(job, "it was loaded with %.100s=%.200s", item.name.bytes, item.value.bytes);
}

static pb_status take_item(loader *job, container_item item)
{
    const size_t length = item.value.length;
    if (item.kind == SNAPSHOT_FIELD && length % sizeof(double) == 0) return take_field(job, item);
    if (item.kind == SNAPSHOT_HIDDEN && length % sizeof(double) == 0) return take_hidden(job, item);
    if (item.kind == SNAPSHOT_MODEL) {
        job->model_name = item.name.bytes;
    } else if (item.kind == SNAPSHOT_OPTION) {
        compare_option(job, item);
    } else if (item.kind == SNAPSHOT_FILE && length == sizeof(uint64_t)) {
        compare_file(job, item);
    } else if (item.kind == SNAPSHOT_CLOCK && length == 2 * sizeof(uint64_t)) {
        take_numbers(take_numbers(item.value.bytes, job->values.of[PB_STATE] + STATE_TIME, 1),
                     &job->step_count, 1);
        job->has_clock = job->step_count <= LONG_MAX / 2;
    } else {
        return container_damaged(SNAPSHOT_FORMAT, job->error, "an item is of no known kind");
    }
    return PB_OK;
}

static pb_status check_whole(loader *job, bool is_lenient)
{
    const pb_model *model = job->model;
    if (!job->has_clock) return container_damaged(SNAPSHOT_FORMAT, job->error, "it has no time");
    for (int f = 0; f < model->field_count; f++)
        if (model->fields[f].info.role != PB_OUTPUT && model->fields[f].info.length &&
            !job->has_field[f])
            return refuse_model(job, "it has no field %.200s", model->fields[f].info.name);
    for (int s = 0; s < model->slot_count; s++)
        if (hidden_length(&model->slots[s]) && !job->has_hidden[s])
            return refuse_model(job, "it has no hidden state of the %s solver",
                                slot_name(&model->slots[s]));
    TRY(model_check_state(model, job->values.of[PB_STATE], model->lengths[PB_STATE], job->error));
    for (size_t i = 0; i < job->identity.option_count; i++)
        if (!job->has_option[i])
            note_change(job, "it was loaded without %.100s=%.200s", job->identity.options[i].name,
                        job->identity.options[i].value);
    if (is_lenient || !job->change[0]) return PB_OK;
    return refuse_model(job, "%s. Its fields fit this one, so a lenient load would take it",
                        job->change);
}

static pb_status begin(loader *job, arena *memory)
{
    const pb_model *model = job->model;
    job->identity = model_identity_of(model, memory);
    job->values = field_values_new(model->lengths, memory);
    job->has_field = ARENA_ZEROED(memory, bool, model->field_count);
    job->has_option = ARENA_ZEROED(memory, bool, job->identity.option_count);
    for (int f = 0; f < model->field_count; f++)
        if (model->fields[f].info.role != PB_OUTPUT)
            (void)names_add(&job->field_names, memory,
                            (name_entry){model->fields[f].info.name, NULL, f});
    if (memory->failed) return error_no_memory(job->error);
    // Some solvers keep constants between their fields.
    for (int role = PB_STATE; role <= PB_PARAMETER; role++)
        numbers_copy(job->values.of[role], model->initial.of[role], model->lengths[role]);
    return PB_OK;
}

static pb_status read_snapshot(loader *job, const char *path, bool is_lenient, arena *memory)
{
    file_text contents;
    const int code = path_is_special(path) ? EINVAL : text_read_large_file(memory, path, &contents);
    if (code == ENOMEM) return error_no_memory(job->error);
    if (code)
        return error_set(job->error, PB_ERROR_FILE, "cannot read: %s",
                         code == EINVAL ? "not a regular file" : text_failure_reason(code).text);
    unpacker from;
    TRY(container_open(SNAPSHOT_FORMAT, contents.bytes, contents.length, &from, job->error));
    TRY(begin(job, memory));
    while (from.left) {
        container_item item;
        TRY(container_take(SNAPSHOT_FORMAT, &from, &item, job->error));
        TRY(take_item(job, item));
    }
    return check_whole(job, is_lenient);
}

pb_status pb_snapshot_load(pb_sim *sim, const char *path, const pb_snapshot_options *options,
                           pb_error *error)
{
    pb_snapshot_options chosen;
    TRY(check_handle(sim, "simulation", error));
    TRY(check_handle(path, "path", error));
    TRY(options_read(&chosen, sizeof chosen, options, error));
    TRY(sim_check_settable(sim, "the state", error));
    arena memory = {0};
    loader job = {sim->model, .model_name = "", .error = error};
    const pb_status status = read_snapshot(&job, path, chosen.lenient, &memory);
    if (status == PB_OK)
        sim_replace_values(sim, &job.values, (long)job.step_count);
    else
        error_prefix(error, "%.300s: ", path);
    arena_free(&memory);
    return status;
}
