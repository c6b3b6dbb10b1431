#include "tools/cli/assignment.h"

#include <stdlib.h>

#include "src/io/entries.h"

#define SEPARATORS ", \t\n"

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

pb_status assignment_apply(scene *loaded, const char *text, pb_error *error)
{
    const char *equals = strrchr(text, '='); // the last, since a label may hold one
    if (!equals) return error_set(error, PB_ERROR_ARGUMENT, "the form is FIELD=VALUES");
    const char *target = arena_format(&loaded->memory, "%.*s", (int)(equals - text), text);
    if (!target) return error_no_memory(error);
    entry_list entries;
    const pb_status status =
        entries_select(&loaded->memory, loaded->model, target, &entries, error);
    if (status == PB_ERROR_ARGUMENT && !strchr(target, '[')) {
        const pb_error cause = *error;
        return error_set(error, status, "%.900s (attributes of <option> take --option)",
                         cause.message);
    }
    TRY(status);
    double *numbers = ARENA_ARRAY(&loaded->memory, double, entries.count);
    if (!numbers) return error_no_memory(error);
    TRY(read_numbers(equals + 1, numbers, entries.count, error));
    for (size_t i = 0; i < entries.count;) {
        const field_entry first = entries.items[i];
        double *values;
        TRY(scene_values(loaded, first.field, &values, error));
        for (; i < entries.count && entries.items[i].field == first.field; i++)
            values[entries.items[i].index] = numbers[i];
        TRY(pb_set(loaded->sim, first.field, values, first.info->length, error));
        field_list_add(&loaded->changed, first.field);
    }
    return PB_OK;
}
