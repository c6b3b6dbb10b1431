#include "src/jobs/optimize/series.h"

#include <math.h>

#include "src/io/log/log.h"
#include "src/io/log/si.h"
#include "src/io/trajectory.h"

static pb_status check_numbers(const char *name, pb_numbers given, bool may_be_infinite,
                               pb_error *error)
{
    if (given.length) TRY(check_handle(given.data, name, error));
    for (size_t i = 0; i < given.length; i++)
        if (may_be_infinite ? isnan(given.data[i]) : !isfinite(given.data[i]))
            return error_set(error, PB_ERROR_ARGUMENT, "%s: number %zu is not finite", name, i);
    return PB_OK;
}

pb_status numbers_by_entry(arena *memory, const char *name, pb_numbers given, size_t count,
                           double otherwise, double **values, pb_error *error)
{
    TRY(check_numbers(name, given, isinf(otherwise), error));
    if (given.length > 1 && given.length != count)
        return error_set(error, PB_ERROR_ARGUMENT, "%s has %zu numbers for %zu %s", name,
                         given.length, count, count == 1 ? "entry" : "entries");
    *values = ARENA_ARRAY(memory, double, count);
    if (!*values) return error_no_memory(error);
    for (size_t i = 0; i < count; i++)
        (*values)[i] = given.length ? given.data[i % given.length] : otherwise;
    return PB_OK;
}

static pb_status make_room(arena *memory, size_t count, size_t width, series *made, pb_error *error)
{
    *made = (series){count, width, ARENA_ARRAY(memory, double, count),
                     ARENA_ARRAY(memory, double, (count * width)), NULL};
    return made->times && made->values ? PB_OK : error_no_memory(error);
}

pb_status series_from_numbers(arena *memory, const char *name, pb_numbers given, size_t width,
                              row_span counted, row_span window, series *made, pb_error *error)
{
    TRY(check_numbers(name, given, false, error));
    if (given.length != 1 && (given.length == 0 || given.length % width))
        return error_set(
            error, PB_ERROR_ARGUMENT,
            "%s has %zu numbers for %zu entries: give one, one for each, or whole rows", name,
            given.length, width);
    if (given.rows && given.length != width && given.length != given.rows * width)
        return error_set(error, PB_ERROR_ARGUMENT, "%s has rows of %zu numbers, for %zu entries",
                         name, given.length / given.rows, width);
    const size_t count = given.length == 1 ? 1 : given.length / width;
    TRY(make_room(memory, count, width, made, error));
    if (count == counted.last - counted.first + 1) window = counted;
    for (size_t row = 0; row < count; row++)
        made->times[row] = (double)window.first + (double)(row * (window.last - window.first)) /
                                                      fmax((double)count - 1, 1);
    for (size_t i = 0; i < count * width; i++) made->values[i] = given.data[i % given.length];
    return PB_OK;
}

static pb_status read_times(const log_table *table, double timestep, double *times, pb_error *error)
{
    double seconds = 1;
    const log_column *column = log_time_column(table, &seconds);
    if (column) TRY(log_check_times(table, column->values, error));
    for (size_t row = 0; row < table->row_count; row++) {
        const double at = column ? column->values[row] * seconds / timestep : (double)row;
        times[row] = fabs(at - round(at)) < 1e-6 ? round(at) : at; // so a row is read exactly
    }
    return PB_OK;
}

// In SI units. A bracket with no space before it holds an entry's label, as in "qpos[rev]".
static double unit_of(const log_column *column)
{
    const char *rest = column->name + log_bare_length(column->name);
    const char *unit = column->unit ? column->unit : rest + strspn(rest, " ([");
    const bool is_label = !column->unit && rest[0] == '[';
    return is_label ? 1 : unit_in_si(unit);
}

// `last` is the column that was found before. A field's entries follow each other, and may be many.
static pb_status read_column(const log_table *table, const char *name, const log_column **last,
                             size_t index, series *made, pb_error *error)
{
    const log_column *column = *last ? *last + 1 : table->columns;
    if (column == table->columns + table->column_count || column->fault ||
        strcmp(column->name, name) != 0)
        column = log_find(table, name, error);
    *last = column;
    if (!column) return PB_ERROR_ARGUMENT;
    const double unit = unit_of(column);
    bool has_values = false;
    for (size_t row = 0; row < made->count; row++) {
        if (isinf(column->values[row]))
            return error_set(error, PB_ERROR_ARGUMENT, "%s: \"%.200s\" is not finite",
                             log_row_place(table, row).text, name);
        made->values[row * made->width + index] = unit * column->values[row];
        has_values |= !isnan(column->values[row]);
    }
    if (has_values) return PB_OK;
    return error_set(error, PB_ERROR_ARGUMENT, "%s: the column \"%.200s\" is empty",
                     log_header_place(table).text, name);
}

// Cuts the next name from a list with commas.
static const char *next_name(char **rest)
{
    char *name = strsep(rest, ",");
    name += strspn(name, " ");
    for (size_t length = strlen(name); length && name[length - 1] == ' ';) name[--length] = '\0';
    return name;
}

pb_status series_from_file(arena *memory, const char *path, const char *columns, entry_list entries,
                           double timestep, series *made, pb_error *error)
{
    log_table table;
    TRY(log_read(memory, path, &table, error));
    TRY(make_room(memory, table.row_count, entries.count, made, error));
    made->notice = table.notice;
    TRY(read_times(&table, timestep, made->times, error));
    char *rest = columns ? arena_format(memory, "%s", columns) : NULL;
    const log_column *last = NULL;
    size_t read = 0;
    for (; read < entries.count && (rest || !columns); read++) {
        const field_entry entry = entries.items[read];
        const char *name =
            columns ? next_name(&rest) : trajectory_entry_name(memory, entry.info, entry.index);
        if (!name) return error_no_memory(error);
        TRY(read_column(&table, name, &last, read, made, error));
    }
    if (read == entries.count && !rest) return PB_OK;
    return error_set(error, PB_ERROR_ARGUMENT, "columns must name one for each of the %zu entries",
                     entries.count);
}

void series_sample(const series *from, size_t column, size_t last, double *rows, size_t stride)
{
    size_t row = 0;
    double earlier = NAN, earlier_time = 0;
    for (size_t i = 0; i < from->count; i++) {
        const double value = from->values[i * from->width + column], time = from->times[i];
        if (isnan(value)) continue;
        for (; row <= last && (double)row < time; row++) {
            const double part = ((double)row - earlier_time) / (time - earlier_time);
            rows[row * stride] = isnan(earlier) ? value : earlier + part * (value - earlier);
        }
        earlier = value;
        earlier_time = time;
    }
    for (; row <= last; row++) rows[row * stride] = earlier;
}
