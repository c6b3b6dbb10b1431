// Tables in NumPy's files. The first axis of each array is the row.
#include <errno.h>
#include <math.h>
#include <zip.h>

#include "src/io/log/array.h"
#include "src/io/log/formats.h"
#include "src/io/log/units.h"
#include "src/io/names.h"
#include "src/io/trajectory.h"

typedef struct {
    const char *name; // without ".npy"; empty for a lone array
    npy_array array;
    const char *refusal; // NULL, or why it gives no columns of numbers
} member;

typedef struct {
    member *items;
    size_t count;
    name_table names; // the first of each
} member_list;

static pb_status refuse_archive(const log_reading *reading, zip_error_t *cause)
{
    if (zip_error_code_zip(cause) == ZIP_ER_MEMORY || errno == ENOMEM)
        return error_no_memory(reading->error);
    return error_set(reading->error, PB_ERROR_ARGUMENT, "%s: is damaged or cut short: %s",
                     reading->table->path, zip_error_strerror(cause));
}

static pb_status unpack(const log_reading *reading, zip_t *archive, const zip_stat_t *entry,
                        file_text *bytes)
{
    char *room = entry->size < SIZE_MAX / 2 ? arena_take(reading->scratch, entry->size + 1) : NULL;
    if (!room) return error_no_memory(reading->error);
    zip_file_t *file = zip_fopen_index(archive, entry->index, 0);
    if (!file) return refuse_archive(reading, zip_get_error(archive));
    size_t length = 0;
    zip_int64_t count = 1;
    while (count > 0 && length <= entry->size) { // the read that meets the end tests the checksum
        count = zip_fread(file, room + length, entry->size + 1 - length);
        if (count > 0) length += (size_t)count;
    }
    const pb_status status = count ? refuse_archive(reading, zip_file_get_error(file)) : PB_OK;
    if (status == PB_OK) room[length] = '\0';
    *bytes = (file_text){room, length};
    (void)zip_fclose(file);
    return status;
}

static member member_of(const char *name, file_text bytes)
{
    member m = {.name = name};
    m.refusal = array_parse(bytes, &m.array);
    if (m.refusal) m.array = (npy_array){0};
    if (!m.refusal) m.refusal = array_refusal(&m.array);
    if (!m.refusal && m.array.rank == 0) m.refusal = "is one number, not one for each row";
    return m;
}

static pb_status read_members(const log_reading *reading, zip_t *archive, member_list *members)
{
    const zip_uint64_t count = (zip_uint64_t)zip_get_num_entries(archive, 0);
    *members = (member_list){.items = ARENA_ARRAY(reading->scratch, member, count)};
    if (!members->items) return error_no_memory(reading->error);
    for (zip_uint64_t i = 0; i < count; i++) {
        zip_stat_t entry;
        if (zip_stat_index(archive, i, 0, &entry) != 0)
            return refuse_archive(reading, zip_get_error(archive));
        const size_t length = strlen(entry.name);
        if (length < 5 || strcmp(entry.name + length - 4, ".npy") != 0) continue;
        const char *name = arena_format(reading->memory, "%.*s", (int)length - 4, entry.name);
        if (!name) return error_no_memory(reading->error);
        file_text bytes;
        TRY(unpack(reading, archive, &entry, &bytes));
        if (!names_find(&members->names, name) &&
            !names_add(&members->names, reading->scratch,
                       (name_entry){name, NULL, (int)members->count}))
            return error_no_memory(reading->error);
        members->items[members->count++] = member_of(name, bytes);
    }
    if (members->count) return PB_OK;
    return error_set(reading->error, PB_ERROR_ARGUMENT,
                     "%s: is a workbook or another archive with no NumPy arrays: save it as CSV",
                     reading->table->path);
}

// The name may be NULL.
static const npy_array *find_array(member_list members, const char *name)
{
    const name_entry *found = name ? names_find(&members.names, name) : NULL;
    return found ? &members.items[found->index].array : NULL;
}

static const npy_array *find_texts(member_list members, const char *name, size_t count)
{
    const npy_array *texts = find_array(members, name);
    return texts && (texts->kind == 'U' || texts->kind == 'S') && texts->count == count ? texts
                                                                                        : NULL;
}

static bool is_annotation(const char *name)
{
    return strncmp(name, "labels/", 7) == 0 || strncmp(name, "units/", 6) == 0 ||
           strncmp(name, "cells/", 6) == 0 || strncmp(name, "rest/", 5) == 0 ||
           strcmp(name, FORMAT_KEY) == 0;
}

static bool gives_columns(const member *m)
{
    return !m->refusal && !is_annotation(m->name) && m->array.count > 0;
}

// The array that sets the number of rows: the time, or else the longest.
static const member *leading_member(member_list members)
{
    const member *leader = NULL;
    int best = 0;
    for (const member *m = members.items; m < members.items + members.count; m++) {
        if (!gives_columns(m)) continue;
        const int rank = m->array.count == m->array.shape[0] ? time_name_rank(m->name) : 0;
        if (leader &&
            (rank < best || (rank == best && m->array.shape[0] <= leader->array.shape[0])))
            continue;
        leader = m;
        best = rank;
    }
    return leader;
}

static const char *column_name(const log_reading *reading, const member *m, const npy_array *labels,
                               const size_t *indices, size_t position)
{
    if (!*m->name) return arena_format(reading->memory, "%zu", position);
    const bool is_time = m->array.count == m->array.shape[0] && time_name_rank(m->name);
    const char *name = m->name;
    for (int axis = 1; axis < m->array.rank && name && !is_time; axis++) {
        const char *index = axis == 1 && labels
                                ? array_text(reading->scratch, labels, indices[axis])
                                : arena_format(reading->scratch, "%zu", indices[axis]);
        name = index ? arena_format(reading->memory, "%s[%s]", name, index) : NULL;
    }
    return name;
}

// Integers count from the first where a double would lose their last digits, and so do times.
static void read_values(const npy_array *array, size_t first, size_t stride, log_column *column,
                        double *values)
{
    column->is_clock = array->kind == 'M' || array->kind == 'm';
    const bool is_time = time_name_rank(column->name);
    const double per_unit = column->is_clock ? 1 / array->seconds : 1;
    const double divisor = per_unit > 1 ? round(per_unit) : per_unit;
    int64_t start = 0, integer, difference;
    bool has_started = false;
    for (size_t row = 0; row < array->shape[0]; row++) {
        const size_t item = first + row * stride;
        if (!array_integer(array, item, &integer)) {
            values[row] = array_number(array, item) - (double)start;
            continue;
        }
        if (!has_started &&
            (array->kind == 'M' || counts_from_first((double)integer, is_time, true)))
            start = integer;
        has_started = true;
        const bool is_far = __builtin_sub_overflow(integer, start, &difference);
        values[row] = (is_far ? (double)integer - (double)start : (double)difference) / divisor;
    }
    column->origin = (double)start / divisor;
}

static log_column *add_column(const log_reading *reading, const char *name, double **values)
{
    log_table *table = reading->table;
    table->columns =
        arena_extend(reading->memory, table->columns, table->column_count, sizeof(log_column));
    *values = ARENA_ARRAY(reading->memory, double, table->row_count);
    if (!table->columns || !*values || !name) return NULL;
    log_column *column = &table->columns[table->column_count++];
    *column = (log_column){.name = name, .values = *values, .position = table->column_count};
    return column;
}

static void check_finite(const log_reading *reading, log_column *column, double *values)
{
    for (size_t row = 0; row < reading->table->row_count; row++) {
        if (!isinf(values[row])) continue;
        values[row] = NAN;
        if (!column->fault)
            column->fault = arena_format(reading->memory,
                                         "%s: \"%s\" is not finite: correct it, or make it NaN",
                                         log_row_place(reading->table, row).text, column->name);
    }
}

static pb_status add_array(const log_reading *reading, member_list members, const member *m)
{
    const npy_array *array = &m->array;
    const size_t rows = array->shape[0], width = array->count / rows;
    const npy_array *labels =
        find_texts(members, arena_format(reading->memory, "labels/%s", m->name), array->shape[1]);
    const npy_array *units =
        find_texts(members, arena_format(reading->memory, "units/%s", m->name), 1);
    const char *unit = units ? array_text(reading->memory, units, 0) : NULL;
    for (size_t k = 0; k < width; k++) {
        size_t indices[MOST_ARRAY_AXES], rest = k, reversed = 0;
        for (int axis = array->rank - 1; axis > 0; rest /= array->shape[axis--]) {
            indices[axis] = rest % array->shape[axis];
            reversed = reversed * array->shape[axis] + indices[axis];
        }
        double *values;
        log_column *column =
            add_column(reading, column_name(reading, m, labels, indices, k + 1), &values);
        if (!column) return error_no_memory(reading->error);
        column->unit = unit && *unit ? unit : NULL;
        read_values(array, array->is_fortran ? reversed * rows : k, array->is_fortran ? 1 : width,
                    column, values);
        check_finite(reading, column, values);
    }
    return PB_OK;
}

// One column stands for an array that is no part of the table, to say why if it is asked for.
static pb_status add_refused(const log_reading *reading, const member *m, const member *leader)
{
    const log_table *table = reading->table;
    double *values;
    log_column *column = add_column(reading, m->name, &values);
    if (!column) return error_no_memory(reading->error);
    for (size_t row = 0; row < table->row_count; row++) values[row] = NAN;
    column->fault =
        m->refusal
            ? arena_format(reading->memory, "%s: \"%s\" %s", table->path, m->name, m->refusal)
            : arena_format(reading->memory,
                           "%s: \"%s\" has %zu rows, but \"%s\" has %zu: the first axis of "
                           "each array must be the time",
                           table->path, m->name, m->array.shape[0], leader->name, table->row_count);
    return PB_OK;
}

static pb_status refuse_empty(const log_reading *reading, member_list members)
{
    for (const member *m = members.items; m < members.items + members.count; m++)
        if (m->refusal && !is_annotation(m->name))
            return error_set(reading->error, PB_ERROR_ARGUMENT, "%s: %s %s", reading->table->path,
                             *m->name ? m->name : "the array", m->refusal);
    return error_set(reading->error, PB_ERROR_ARGUMENT, "%s: no row holds a number",
                     reading->table->path);
}

static pb_status make_table(const log_reading *reading, member_list members)
{
    const npy_array *version = find_array(members, FORMAT_KEY);
    if (version)
        TRY(version_check(
            reading, version->count && !array_refusal(version) ? array_number(version, 0) : 0));
    const member *leader = leading_member(members);
    if (!leader) return refuse_empty(reading, members);
    const size_t rows = reading->table->row_count = leader->array.shape[0];
    for (const member *m = members.items; m < members.items + members.count; m++) {
        if (is_annotation(m->name)) continue;
        if (m->refusal || m->array.shape[0] != rows)
            TRY(add_refused(reading, m, leader));
        else if (m->array.count)
            TRY(add_array(reading, members, m));
    }
    return PB_OK;
}

pb_status archive_read(const log_reading *reading)
{
    zip_error_t cause;
    zip_error_init(&cause);
    errno = 0; // libzip gives a lack of memory under several codes
    zip_source_t *source =
        zip_source_buffer_create(reading->contents.bytes, reading->contents.length, 0, &cause);
    zip_t *archive = source ? zip_open_from_source(source, ZIP_RDONLY, &cause) : NULL;
    member_list members = {0};
    const pb_status status =
        archive ? read_members(reading, archive, &members) : refuse_archive(reading, &cause);
    if (archive)
        zip_discard(archive);
    else
        zip_source_free(source);
    zip_error_fini(&cause);
    return status == PB_OK ? make_table(reading, members) : status;
}

pb_status lone_array_read(const log_reading *reading)
{
    member only = member_of("", reading->contents);
    return make_table(reading, (member_list){&only, .count = 1});
}
