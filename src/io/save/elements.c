// The text of a saved scene.
#include "src/engine/model.h"
#include "src/io/decimal.h"
#include "src/io/entries.h"
#include "src/io/save/save.h"

enum { MOST_ROWS = 1000 }; // a field with more rows that differ is set whole

static void write_attribute(FILE *stream, const char *name, const char *value)
{
    static const char special[] = "&<>\"\t\n\r";
    static const char *const escapes[] = {"&amp;", "&lt;",  "&gt;", "&quot;",
                                          "&#9;",  "&#10;", "&#13;"};
    (void)fprintf(stream, " %s=\"", name);
    for (; *value; value++) {
        const char *at = strchr(special, *value);
        (void)(at ? fputs(escapes[at - special], stream) : fputc(*value, stream));
    }
    (void)fputc('"', stream);
}

void write_opening(FILE *stream, const char *name, original_scene original)
{
    const pb_load_options *options = &original.options;
    (void)fputs("<pullback version=\"1\"", stream);
    if (name) write_attribute(stream, "model", name);
    (void)fputs(">\n  <extends", stream);
    write_attribute(stream, "file", original.path);
    if (options->floating) write_attribute(stream, "floating", "true");
    if (options->lenient) write_attribute(stream, "lenient", "true");
    if (options->package_path && *options->package_path)
        write_attribute(stream, "package_path", options->package_path);
    (void)fputs("/>\n", stream);
    for (size_t i = 0; i < options->override_count; i++) {
        (void)fputs("  <override", stream);
        write_attribute(stream, options->overrides[i].name, options->overrides[i].value);
        (void)fputs("/>\n", stream);
    }
}

static void write_set(FILE *stream, const char *entries, const double *values, size_t count)
{
    (void)fputs("  <set", stream);
    write_attribute(stream, "entries", entries);
    for (size_t i = 0; i < count; i++)
        (void)fprintf(stream, "%s%s", i ? " " : " value=\"", decimal_from(values[i]).text);
    (void)fputs("\"/>\n", stream);
}

typedef struct {
    FILE *stream;
    arena *memory;
    const pb_model *model;
    const pb_field_info *info;
    size_t width; // of a row
    const double *earlier, *wanted;
} field_change;

static bool differ(const field_change *change, size_t first, size_t count)
{
    return memcmp((const char *)(change->earlier + first), (const char *)(change->wanted + first),
                  count * sizeof(double)) != 0;
}

// The indices after the label, for a whole row or for a run along the last axis.
static const char *name_indices(const field_change *change, size_t first, size_t count)
{
    const pb_field_info *info = change->info;
    const char *indices = "";
    for (int axis = info->rank - 1; axis > 0 && count < change->width && indices; axis--) {
        const size_t at = first % info->shape[axis];
        indices = count > 1 && axis == info->rank - 1
                      ? arena_format(change->memory, "[%zu:%zu]", at, at + count)
                      : arena_format(change->memory, "[%zu]%s", at, indices);
        first /= info->shape[axis];
    }
    return indices;
}

static bool chooses(const field_change *change, const char *name, size_t first, size_t count)
{
    entry_list chosen;
    return name && entries_select(change->memory, change->model, name, &chosen, NULL) == PB_OK &&
           chosen.count == count && chosen.items[0].index == first;
}

// False if the label is not that row's alone, as where a tendon holds one joint twice.
static bool write_run(const field_change *change, size_t first, size_t count)
{
    const arena_mark mark = arena_position(change->memory);
    const char *label = change->info->labels[first / change->width];
    const char *indices = name_indices(change, first, count);
    const char *name =
        indices ? arena_format(change->memory, "%s[%s]%s", change->info->name, label, indices)
                : NULL;
    const bool is_clear = chooses(change, name, first, count);
    if (is_clear) write_set(change->stream, name, change->wanted + first, count);
    if (!change->memory->failed) arena_rewind(change->memory, mark);
    return is_clear;
}

static bool write_row(const field_change *change, size_t start)
{
    const size_t end = start + change->width;
    const size_t line = change->info->rank > 1 ? change->info->shape[change->info->rank - 1] : 1;
    for (size_t first = start, next; first < end; first = next) {
        for (next = first; next < end && differ(change, next, 1);) next++;
        if (next - first < change->width && next > (first / line + 1) * line)
            next = (first / line + 1) * line;
        if (next == first)
            next++;
        else if (!write_run(change, first, next - first))
            return false;
    }
    return true;
}

static void write_field(const field_change *change)
{
    const size_t length = change->info->length;
    size_t rows = 0;
    for (size_t start = 0; start < length; start += change->width)
        rows += differ(change, start, change->width);
    bool is_written = rows <= MOST_ROWS && change->info->rank > 0;
    for (size_t start = 0; start < length && is_written; start += change->width)
        is_written = write_row(change, start);
    if (rows && !is_written) write_set(change->stream, change->info->name, change->wanted, length);
}

void write_differences(FILE *stream, arena *memory, const pb_model *base,
                       const field_values *wanted)
{
    for (int i = 0; i < base->field_count; i++) {
        const declared_field *f = &base->fields[i];
        if (f->info.role == PB_OUTPUT || !f->info.length) continue;
        const size_t width = f->info.rank ? f->info.length / f->info.shape[0] : 1;
        write_field(&(field_change){stream, memory, base, &f->info, width,
                                    field_data(f, &base->initial), field_data(f, wanted)});
    }
    (void)fputs("</pullback>\n", stream);
}
