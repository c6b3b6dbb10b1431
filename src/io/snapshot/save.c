#include <stdlib.h>

#include "pullback/snapshot.h"
#include "src/engine/sim.h"
#include "src/io/snapshot/format.h"
#include "src/io/staged_file.h"

typedef struct {
    const pb_sim *sim;
    model_identity identity;
} snapshot;

static void put_list(packer *to, int kind, const char *name, const void *numbers, size_t count)
{
    begin_numbers(to, kind, name, count);
    put_numbers(to, numbers, count);
    end_numbers(to);
}

static void put_identity(packer *to, const model_identity *identity)
{
    for (size_t i = 0; i < identity->file_count; i++)
        put_list(to, SNAPSHOT_FILE, identity->files[i].name, &identity->files[i].checksum, 1);
    for (size_t i = 0; i < identity->option_count; i++) {
        const pb_override option = identity->options[i];
        put_item(to, SNAPSHOT_OPTION, option.name, option.value, strlen(option.value));
    }
}

static void put_snapshot(packer *to, const void *contents)
{
    const snapshot *all = contents;
    const pb_model *model = all->sim->model;
    const double *state = all->sim->values.of[PB_STATE];
    put_item(to, SNAPSHOT_MODEL, model->scene.name, "", 0);
    put_identity(to, &all->identity);
    begin_numbers(to, SNAPSHOT_CLOCK, "", 2);
    put_numbers(to, state + STATE_TIME, 1);
    put_numbers(to, &(uint64_t){(uint64_t)all->sim->step_count}, 1);
    end_numbers(to);
    for (const declared_field *f = model->fields; f < model->fields + model->field_count; f++)
        if (f->info.role != PB_OUTPUT && f->info.length)
            put_list(to, SNAPSHOT_FIELD, f->info.name, field_data(f, &all->sim->values),
                     f->info.length);
    for (const solver_slot *slot = model->slots; slot < model->slots + model->slot_count; slot++) {
        if (hidden_length(slot) == 0) continue;
        begin_numbers(to, SNAPSHOT_HIDDEN, slot_name(slot), hidden_length(slot));
        for (state_run run = {0}; next_hidden_run(slot, &run);)
            put_numbers(to, state + slot->offsets[PB_STATE] + run.first, run.length);
        end_numbers(to);
    }
}

static pb_status write_file(const char *path, packer packed, pb_error *error)
{
    staged_file file;
    TRY(staged_file_open(&file, path, error));
    if (fwrite(packed.bytes, 1, packed.length, file.stream) == packed.length)
        return staged_file_commit(&file, error);
    const pb_status status = write_failure(path, error);
    staged_file_discard(&file);
    return status;
}

pb_status pb_snapshot_save(const pb_sim *sim, const char *path, pb_error *error)
{
    TRY(check_handle(sim, "simulation", error));
    TRY(check_handle(path, "path", error));
    arena memory = {0};
    const snapshot all = {sim, model_identity_of(sim->model, &memory)};
    const packer packed =
        memory.failed ? (packer){0} : container_pack(SNAPSHOT_FORMAT, put_snapshot, &all);
    arena_free(&memory);
    const pb_status status =
        packed.bytes ? write_file(path, packed, error) : error_no_memory(error);
    free(packed.bytes);
    return status;
}
