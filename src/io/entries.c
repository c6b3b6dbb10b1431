#include "src/io/entries.h"

#include <stdlib.h>

#include "src/io/names.h"

typedef struct {
    const char *start;
    size_t length;
} piece;

typedef struct {
    size_t first, end;
} range;

typedef enum { BY_NAME, BY_PATTERN, BY_STEM, BY_INDEX } label_rule;

// The rows from the first to the last that have a label, or have it before a dot.
typedef struct field_labels {
    name_table names; // each with its place in `rows`
    range *rows;
    size_t count;
} field_labels;

// One name, taken apart.
typedef struct {
    field_entry base;
    label_rule rule;
    piece label;
    range ranges[4];    // by axis
    label_index *index; // or NULL
} selector;

static bool matches_pattern(piece pattern, const char *text)
{
    size_t at = 0, after_star = 0;
    const char *retry = NULL;
    while (*text) {
        if (at < pattern.length && pattern.start[at] == '*') {
            after_star = ++at;
            retry = text;
        } else if (at < pattern.length &&
                   (pattern.start[at] == '?' || pattern.start[at] == *text)) {
            at++;
            text++;
        } else if (retry) {
            at = after_star;
            text = ++retry;
        } else {
            return false;
        }
    }
    while (at < pattern.length && pattern.start[at] == '*') at++;
    return at == pattern.length;
}

static bool has_label(const selector *s, size_t row)
{
    if (s->rule == BY_INDEX) return row >= s->ranges[0].first && row < s->ranges[0].end;
    const char *label = s->base.info->labels[row];
    if (s->rule == BY_PATTERN) return matches_pattern(s->label, label);
    return strncmp(label, s->label.start, s->label.length) == 0 &&
           label[s->label.length] == (s->rule == BY_STEM ? '.' : '\0');
}

static void note_label(field_labels *labels, arena *memory, const char *label, size_t row)
{
    const name_entry *known = label ? names_find(&labels->names, label) : NULL;
    if (known) labels->rows[known->index].end = row + 1;
    if (known || !label) return;
    range *rows = arena_extend(memory, labels->rows, labels->count, sizeof *rows);
    if (!rows) return;
    labels->rows = rows;
    if (names_add(&labels->names, memory, (name_entry){label, NULL, (int)labels->count}))
        rows[labels->count++] = (range){row, row + 1};
}

// The rows outside which the selector's label is not to be found.
static range candidate_rows(const selector *s, arena *scratch)
{
    const pb_field_info *info = s->base.info;
    const range all = {0, info->shape[0]};
    if (!s->index || !s->index->of_field || s->rule == BY_PATTERN) return all;
    arena *memory = &s->index->memory;
    field_labels *labels = &s->index->of_field[s->base.field];
    for (size_t row = labels->count ? all.end : 0; row < all.end; row++) {
        const char *label = info->labels[row];
        note_label(labels, memory, label, row);
        for (const char *dot = label; (dot = strchr(dot, '.')); dot++)
            note_label(labels, memory, arena_format(memory, "%.*s", (int)(dot - label), label),
                       row);
    }
    const char *wanted = arena_format(scratch, "%.*s", (int)s->label.length, s->label.start);
    if (!wanted || memory->failed) return all;
    const name_entry *found = names_find(&labels->names, wanted);
    return found ? labels->rows[found->index] : (range){0, 0};
}

// If so, the first axis is narrowed to about where it is.
static bool has_any_label(selector *s, arena *memory)
{
    for (range rows = candidate_rows(s, memory); rows.first < rows.end; rows.first++)
        if (has_label(s, rows.first)) {
            s->ranges[0] = rows;
            return true;
        }
    return false;
}

// Reads "i]", "i:j]" or "*]"; either end of a range may be missing. NULL if it is none of those.
static const char *read_range(const char *text, size_t extent, range *read)
{
    *read = (range){0, extent};
    if (text[0] == '*' && text[1] == ']') return text + 2;
    const size_t digits = strspn(text, "0123456789");
    if (digits) read->first = strtoul(text, NULL, 10);
    text += digits;
    if (*text == ':') {
        const size_t more = strspn(++text, "0123456789");
        if (more) read->end = strtoul(text, NULL, 10);
        text += more;
    } else {
        read->end = digits ? read->first + 1 : 0;
    }
    return *text == ']' && read->first < read->end && read->end <= extent ? text + 1 : NULL;
}

static pb_status refuse_label(const pb_field_info *info, piece label, arena *memory,
                              pb_error *error)
{
    suggestion best = {.given = arena_format(memory, "%.*s", (int)label.length, label.start)};
    if (!best.given) return error_no_memory(error);
    for (size_t row = 0; row < info->shape[0]; row++) suggest_name(&best, info->labels[row]);
    return error_set(
        error, PB_ERROR_ARGUMENT,
        "%s has no entry '%.200s'%s; `pullback info SCENE --fields %s` lists its labels",
        info->name, best.given, best.advice, info->name);
}

// A particle's label is its index, and is found with no search through a million others.
static bool read_own_index(selector *s, const char **text)
{
    const pb_field_info *info = s->base.info;
    const char *start = *text + 1;
    range read;
    const char *end = read_range(start, info->shape[0], &read);
    if (!end || !strchr("[, ", *end)) return false;
    s->rule = BY_NAME;
    s->label = (piece){start, (size_t)(end - 1 - start)};
    if (!has_label(s, read.first)) return false;
    s->ranges[0] = read;
    *text = end;
    return true;
}

// A label may hold brackets and commas, so every ']' that could end it is tried, for each rule.
// The longest name wins, and the shortest pattern.
static pb_status read_label(selector *s, const char **text, arena *memory, pb_error *error)
{
    if (read_own_index(s, text)) return PB_OK;
    const char *start = *text + 1;
    for (s->rule = BY_NAME; s->rule < BY_INDEX; s->rule++)
        for (size_t k = 0, length = strlen(start); k < length; k++) {
            const char *end = s->rule == BY_PATTERN ? start + k : start + length - 1 - k;
            if (*end != ']') continue;
            s->label = (piece){start, (size_t)(end - start)};
            *text = end + 1;
            if (strchr("[, ", **text) && has_any_label(s, memory)) return PB_OK;
        }
    *text = read_range(start, s->base.info->shape[0], &s->ranges[0]);
    if (*text) return PB_OK;
    if (!strchr(start, ']')) return error_set(error, PB_ERROR_ARGUMENT, "a ']' is missing");
    return refuse_label(s->base.info, (piece){start, strcspn(start, "]")}, memory, error);
}

static pb_status read_selector(arena *memory, const pb_model *model, const char **text, selector *s,
                               pb_error *error)
{
    *text += strspn(*text, " ");
    size_t length = strcspn(*text, "[,");
    while (length && (*text)[length - 1] == ' ') length--;
    suggestion best = {.given = arena_format(memory, "%.*s", (int)length, *text)};
    if (!best.given) return error_no_memory(error);
    const pb_field field = pb_model_field(model, best.given, NULL);
    if (field < 0) {
        for (pb_field other = 0; other < pb_model_field_count(model); other++)
            suggest_name(&best, pb_model_field_info(model, other)->name);
        return error_set(error, PB_ERROR_ARGUMENT, "there is no field '%.200s'%s", best.given,
                         best.advice);
    }
    const pb_field_info *info = pb_model_field_info(model, field);
    if (info->length == 0)
        return error_set(error, PB_ERROR_ARGUMENT, "%s has no entries in this scene", info->name);
    *s = (selector){
        .base = {field, info, 0}, .rule = BY_INDEX, .ranges = {{0, 1}}, .index = s->index};
    for (int axis = 0; axis < info->rank; axis++) s->ranges[axis] = (range){0, info->shape[axis]};
    *text += length;
    for (int axis = 0; **text == '['; axis++) {
        if (axis >= info->rank)
            return error_set(error, PB_ERROR_ARGUMENT, "%s has no such entry: it has %d %s",
                             info->name, info->rank, info->rank == 1 ? "axis" : "axes");
        if (axis == 0)
            TRY(read_label(s, text, memory, error));
        else if (!(*text = read_range(*text + 1, info->shape[axis], &s->ranges[axis])))
            return error_set(error, PB_ERROR_ARGUMENT,
                             "%s has no such entry: after the label come indices from 0 to %zu",
                             info->name, info->shape[axis] - 1);
    }
    *text += strspn(*text, " ");
    if (**text == ',' || **text == '\0') return PB_OK;
    return error_set(error, PB_ERROR_ARGUMENT, "'%.200s' follows an entry of %s, with no comma",
                     *text, info->name);
}

static bool has_indices(const selector *s, size_t index)
{
    for (int axis = s->base.info->rank - 1; axis > 0; axis--) {
        const size_t at = index % s->base.info->shape[axis];
        if (at < s->ranges[axis].first || at >= s->ranges[axis].end) return false;
        index /= s->base.info->shape[axis];
    }
    return true;
}

static pb_status add_entries(arena *memory, const selector *s, entry_list *chosen, pb_error *error)
{
    const pb_field_info *info = s->base.info;
    const size_t rows = info->rank ? info->shape[0] : 1, width = info->length / rows;
    for (size_t row = s->ranges[0].first; row < s->ranges[0].end; row++) {
        if (!has_label(s, row)) continue;
        for (size_t index = row * width; index < (row + 1) * width; index++) {
            if (!has_indices(s, index)) continue;
            chosen->items = arena_extend(memory, chosen->items, chosen->count, sizeof(field_entry));
            if (!chosen->items) return error_no_memory(error);
            chosen->items[chosen->count++] = (field_entry){s->base.field, info, index};
        }
    }
    return PB_OK;
}

pb_status entries_select_by_index(arena *memory, const pb_model *model, label_index *index,
                                  const char *names, entry_list *chosen, pb_error *error)
{
    if (index && !index->of_field)
        index->of_field = ARENA_ZEROED(&index->memory, field_labels, pb_model_field_count(model));
    *chosen = (entry_list){0};
    TRY(check_handle(names, "name of the entries", error));
    do {
        selector s = {.index = index};
        TRY(read_selector(memory, model, &names, &s, error));
        TRY(add_entries(memory, &s, chosen, error));
    } while (*names++ == ',');
    return PB_OK;
}

pb_status entries_select(arena *memory, const pb_model *model, const char *names,
                         entry_list *chosen, pb_error *error)
{
    return entries_select_by_index(memory, model, NULL, names, chosen, error);
}

void entry_map_set(entry_map *map, arena *memory, const pb_model *model, field_entry entry,
                   size_t number)
{
    if (!map->of_field) map->of_field = ARENA_ZEROED(memory, size_t *, pb_model_field_count(model));
    if (!map->of_field) return;
    size_t **numbers = &map->of_field[entry.field];
    if (!*numbers) *numbers = ARENA_ZEROED(memory, size_t, entry.info->length);
    if (*numbers) (*numbers)[entry.index] = number + 1;
}

bool entries_have_quaternion(entry_list list, size_t at)
{
    if (at + 4 > list.count) return false;
    const field_entry first = list.items[at];
    for (size_t k = 1; k < 4; k++)
        if (list.items[at + k].field != first.field || list.items[at + k].index != first.index + k)
            return false;
    for (size_t i = 0; i < first.info->quaternion_count; i++)
        if (first.info->quaternions[i] == first.index) return true;
    return false;
}
