#include "src/io/asset/numbers.h"

#include <math.h>

#include "src/io/log/formats.h"
#include "src/io/log/si.h"

pb_status asset_array(const asset_file *file, npy_array *array)
{
    const char *fault = array_parse(file->contents, array);
    if (!fault) fault = array_refusal(array);
    return fault ? asset_error(file, "%s", fault) : PB_OK;
}

// The place of an item that is counted row by row.
static size_t stored_at(const npy_array *array, size_t item)
{
    if (!array->is_fortran) return item;
    size_t place = 0;
    for (int axis = array->rank - 1; axis >= 0; axis--) {
        place = place * array->shape[axis] + item % array->shape[axis];
        item /= array->shape[axis];
    }
    return place;
}

void array_numbers(const npy_array *array, double *numbers)
{
    for (size_t i = 0; i < array->count; i++) numbers[i] = array_number(array, stored_at(array, i));
}

// The table's own messages start with its path and line.
pb_status asset_refuse_table(const asset_file *file, const pb_error *cause)
{
    pb_error *error = file->report->error;
    if (cause->status == PB_ERROR_MEMORY) return error_no_memory(error);
    return file->element ? element_error(file->report, file->element, "%s", cause->message)
                         : error_set(error, PB_ERROR_ARGUMENT, "%s", cause->message);
}

pb_status asset_table(const asset_file *file, log_table *table)
{
    *table = (log_table){.path = file->path};
    pb_error cause = {0};
    if (delimited_read(&(log_reading){file->memory, file->memory, file->contents, table, &cause}) !=
        PB_OK)
        return asset_refuse_table(file, &cause);
    if (table->notice) return asset_error(file, "%s", "is truncated: its last line is cut short");
    return PB_OK;
}

static pb_status read_array(const asset_file *file, size_t width, double **numbers, size_t *count)
{
    npy_array array;
    TRY(asset_array(file, &array));
    if (width > 1 && (array.rank < 1 || array.shape[array.rank - 1] != width))
        return asset_error(file, "has the wrong shape: save an array of shape (N, %zu)", width);
    *numbers = ARENA_ARRAY(file->memory, double, array.count);
    if (!*numbers) return error_no_memory(file->report->error);
    array_numbers(&array, *numbers);
    *count = array.count / width;
    return PB_OK;
}

static const char *unit_text(const log_column *column)
{
    const char *rest = column->name + log_bare_length(column->name);
    return column->unit ? column->unit : rest + strspn(rest, " ([");
}

double log_column_unit(const log_column *column)
{
    return unit_in_si(unit_text(column));
}

static pb_status check_column(const asset_file *file, const log_column *column, const char *unit)
{
    if (column->fault) return asset_error(file, "cannot be used: %s", column->fault);
    const char *named = unit_text(column);
    const size_t length = strcspn(named, ")]");
    if (length == 0 || (length == strcspn(unit, ")") && strncmp(named, unit, length) == 0))
        return PB_OK;
    return asset_error(file, "has the column \"%.100s\" in %.*s: convert it to %s", column->name,
                       (int)fmin((double)length, 40), named, unit);
}

static pb_status read_columns(const asset_file *file, number_request wanted, double **numbers,
                              size_t *count)
{
    log_table table;
    TRY(asset_table(file, &table));
    if (table.column_count == 0) return asset_error(file, "%s", "has no numbers");
    const size_t width = (size_t)wanted.width;
    pb_error cause = {0};
    const log_column *first = !wanted.is_chosen && table.column_count == width
                                  ? table.columns
                                  : log_find(&table, wanted.column, &cause);
    if (!first) return asset_refuse_table(file, &cause);
    if (table.column_count - (size_t)(first - table.columns) < width)
        return asset_error(file, "needs %zu columns from \"%.100s\" on", width, first->name);
    *count = table.row_count;
    *numbers = ARENA_ARRAY(file->memory, double, *count *width);
    if (!*numbers) return error_no_memory(file->report->error);
    for (size_t k = 0; k < width; k++) {
        TRY(check_column(file, first + k, wanted.unit));
        for (size_t row = 0; row < *count; row++)
            (*numbers)[row * width + k] = first[k].values[row];
    }
    return PB_OK;
}

pb_status numbers_read(asset_file *file, number_request wanted, double **numbers, size_t *count)
{
    const size_t width = (size_t)wanted.width;
    TRY(asset_read(file));
    TRY(array_has_magic(file->contents) ? read_array(file, width, numbers, count)
                                        : read_columns(file, wanted, numbers, count));
    for (size_t i = 0; i < *count * width; i++)
        if (!isfinite((*numbers)[i]))
            return asset_error(file, "lacks a finite number in entry %zu, counted from 0",
                               i / width);
    return PB_OK;
}
