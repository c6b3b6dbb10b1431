// From a path to a table, whatever the format.
#include <errno.h>

#include "src/base/memory.h"
#include "src/io/decimal.h"
#include "src/io/log/array.h"
#include "src/io/log/cells.h"
#include "src/io/log/formats.h"
#include "src/io/names.h"
#include "src/io/trajectory.h"

pb_status version_check(const log_reading *reading, double version)
{
    if (version == TRAJECTORY_FORMAT) return PB_OK;
    return error_set(reading->error, PB_ERROR_ARGUMENT,
                     "%s: " FORMAT_KEY " is %s, but this release reads version %d%s",
                     reading->table->path, decimal_from(version).text, TRAJECTORY_FORMAT,
                     version > TRAJECTORY_FORMAT ? ": a newer release wrote the file, so upgrade"
                                                 : "");
}

static void mark_repeated(const log_reading *reading, log_column *column, const log_column *first,
                          const log_column *second)
{
    if (column->fault) return;
    column->is_repeated = true;
    column->fault = arena_format(
        reading->memory,
        "%s: columns %zu and %zu are both named \"%s\": rename one, or ask for it by its number",
        log_header_place(reading->table).text, first->position, second->position,
        cell_excerpt(cell_of(column->name)).text);
}

// A column that only repeats an earlier one is dropped.
static pb_status check_names(const log_reading *reading)
{
    log_table *table = reading->table;
    name_table names = {0};
    size_t kept = 0;
    for (size_t k = 0; k < table->column_count; k++) {
        log_column *column = &table->columns[kept];
        *column = table->columns[k];
        const name_entry *known = names_find(&names, column->name);
        log_column *first = known ? &table->columns[known->index] : NULL;
        if (first && !column->fault &&
            memcmp(first->values, column->values, table->row_count * sizeof(double)) == 0)
            continue;
        if (first) {
            mark_repeated(reading, first, first, column);
            mark_repeated(reading, column, first, column);
        } else if (!names_add(&names, reading->scratch,
                              (name_entry){.name = column->name, .index = (int)kept})) {
            return error_no_memory(reading->error);
        }
        kept++;
    }
    table->column_count = kept;
    return PB_OK;
}

static pb_status read_table(log_reading *reading)
{
    const char *path = reading->table->path;
    const int failure = text_read_large_file(reading->scratch, path, &reading->contents);
    if (failure == ENOMEM) return error_no_memory(reading->error);
    if (failure)
        return error_set(reading->error, PB_ERROR_FILE, "%s: cannot read: %s", path,
                         text_failure_reason(failure).text);
    const char *start = reading->contents.bytes;
    if (strncmp(start, "PK\3\4", 4) == 0 || strncmp(start, "PK\5\6", 4) == 0)
        TRY(archive_read(reading));
    else
        TRY(array_has_magic(reading->contents) ? lone_array_read(reading)
                                               : delimited_read(reading));
    TRY(check_names(reading));
    return reading->memory->failed ? error_no_memory(reading->error) : PB_OK;
}

pb_status log_read(arena *memory, const char *path, log_table *table, pb_error *error)
{
    TRY(check_handle(path, "path of the log", error));
    log_table read = {.path = arena_format(memory, "%s", path)};
    if (!read.path) return error_no_memory(error);
    arena scratch = {0};
    const pb_status status =
        read_table(&(log_reading){memory, &scratch, .table = &read, .error = error});
    arena_free(&scratch);
    if (status == PB_OK) *table = read;
    return status == PB_ERROR_MEMORY ? memory_refusal(path, error) : status;
}
