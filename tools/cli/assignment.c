#include "tools/cli/assignment.h"

#include <stdlib.h>

#include "src/io/trajectory.h"

#define SEPARATORS ", \t\n"

// Neighbouring entries of a field.
typedef struct {
    size_t first, count;
} span;

// Whether `target` is an entry's name, or that name without some of its last indices.
static bool covers(const char *target, const char *entry)
{
    const size_t length = strlen(target);
    return strncmp(target, entry, length) == 0 && (entry[length] == '\0' || entry[length] == '[');
}

static pb_status find_span(arena *memory, const pb_field_info *info, const char *target,
                           span *entries, pb_error *error)
{
    *entries = (span){0};
    for (size_t i = 0; i < info->length; i++) {
        const arena_mark before = arena_position(memory);
        const char *name = trajectory_entry_name(memory, info, i);
        if (!name) return error_no_memory(error);
        const bool covered = covers(target, name);
        arena_rewind(memory, before);
        if (!covered && entries->count > 0) break;
        if (covered && entries->count++ == 0) entries->first = i;
    }
    if (entries->count > 0) return PB_OK;
    return error_set(error, PB_ERROR_ARGUMENT,
                     "%s has no such entry; `pullback info SCENE --fields %s` lists its labels",
                     info->name, info->name);
}

// One number stands for all.
static pb_status read_numbers(const char *text, double *values, size_t needed, pb_error *error)
{
    size_t count = 0;
    for (text += strspn(text, SEPARATORS); *text; text += strspn(text, SEPARATORS), count++) {
        const size_t length = strcspn(text, SEPARATORS);
        char *end;
        const double value = strtod(text, &end);
        if (end != text + length)
            return error_set(error, PB_ERROR_ARGUMENT, "'%.*s' is not a number", (int)length, text);
        if (count < needed) values[count] = value;
        text = end;
    }
    if (count != needed && count != 1)
        return error_set(error, PB_ERROR_ARGUMENT, "%zu numbers for %zu %s", count, needed,
                         needed == 1 ? "entry" : "entries");
    for (size_t i = count; i < needed; i++) values[i] = values[0];
    return PB_OK;
}

pb_status assignment_apply(scene *loaded, const char *text, pb_field *field, pb_error *error)
{
    const char *equals = strrchr(text, '='); // the last, since a label may hold one
    if (!equals) return error_set(error, PB_ERROR_ARGUMENT, "the form is FIELD=VALUES");
    const char *target = arena_format(&loaded->memory, "%.*s", (int)(equals - text), text);
    const char *name =
        target ? arena_format(&loaded->memory, "%.*s", (int)strcspn(target, "["), target) : NULL;
    if (!name) return error_no_memory(error);
    *field = pb_model_field(loaded->model, name, error);
    if (*field < 0) {
        const pb_error cause = *error;
        return error_set(error, PB_ERROR_ARGUMENT, "%.900s (attributes of <option> take --option)",
                         cause.message);
    }

    const pb_field_info *info = pb_model_field_info(loaded->model, *field);
    span entries = {0, info->length};
    if (strcmp(name, target) != 0) TRY(find_span(&loaded->memory, info, target, &entries, error));
    double *values;
    TRY(scene_values(loaded, *field, &values, error));
    TRY(read_numbers(equals + 1, values + entries.first, entries.count, error));
    return pb_set(loaded->sim, *field, values, info->length, error);
}
