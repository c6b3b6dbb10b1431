#include "src/io/snapshot/format.h"

#include <zlib.h>

#include "src/io/path.h"
#include "src/io/sources.h"

static scene_file file_of(const char *path, const char *bytes, size_t length)
{
    uLong checksum = 0;
    for (const char *end = bytes + length; bytes < end;) {
        const char *stop = memchr(bytes, '\r', (size_t)(end - bytes));
        checksum = crc32_z(checksum, (const Bytef *)bytes, (size_t)((stop ? stop : end) - bytes));
        bytes = stop ? stop + 1 : end;
    }
    return (scene_file){path_file_name(path), checksum};
}

static void add_option(model_identity *identity, pb_override option)
{
    size_t at = 0;
    while (at < identity->option_count && strcmp(identity->options[at].name, option.name) != 0)
        at++;
    identity->options[at] = option;
    identity->option_count += at == identity->option_count;
}

model_identity model_identity_of(const pb_model *model, arena *memory)
{
    const model_sources *sources = model->sources;
    const pb_load_options *o = &sources->options;
    model_identity made = {ARENA_ARRAY(memory, scene_file, sources->count + 1),
                           .options = ARENA_ARRAY(memory, pb_override, o->override_count + 1)};
    if (!made.files || !made.options) return made;
    if (o->text) made.files[made.file_count++] = file_of(sources->path, o->text, strlen(o->text));
    for (size_t i = 0; i < sources->count; i++) {
        const source_record *file = &sources->records[i];
        if (file->kind == SOURCE_CONTENTS)
            made.files[made.file_count++] =
                file_of(file->name, file->value.bytes, file->value.length);
    }
    for (size_t i = 0; i < o->override_count; i++) add_option(&made, o->overrides[i]);
    if (o->floating) add_option(&made, (pb_override){"floating", "true"});
    return made;
}

bool next_hidden_run(const solver_slot *slot, state_run *run)
{
    const size_t end = slot->model.lengths[PB_STATE];
    for (size_t first = run->first + run->length; first < end;) {
        size_t next = end, covered = first;
        for (int i = 0; i < slot->model.field_count; i++) {
            const declared_field *f = &slot->model.fields[i];
            if (f->info.role != PB_STATE || f->offset + f->info.length <= covered) continue;
            if (f->offset <= covered)
                covered = f->offset + f->info.length;
            else if (f->offset < next && f->info.length)
                next = f->offset;
        }
        *run = (state_run){first, next - first};
        if (covered == first) return true;
        first = covered;
    }
    return false;
}

size_t hidden_length(const solver_slot *slot)
{
    size_t length = 0;
    for (state_run run = {0}; next_hidden_run(slot, &run);) length += run.length;
    return length;
}
