// Finding columns and the time in a table that has been read.
#include "src/io/log/log.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "src/io/decimal.h"
#include "src/io/log/units.h"
#include "src/io/names.h"

enum { LISTED_COLUMNS = 8 };

static log_place line_place(const log_table *table, long line)
{
    log_place place;
    (void)snprintf(place.text, sizeof place.text, line ? "%.480s:%ld" : "%.480s", table->path,
                   line);
    return place;
}

log_place log_header_place(const log_table *table)
{
    return line_place(table, table->header_line);
}

log_place log_row_place(const log_table *table, size_t row)
{
    if (table->lines) return line_place(table, table->lines[row]);
    log_place place;
    (void)snprintf(place.text, sizeof place.text, "%.480s, row %zu", table->path, row);
    return place;
}

typedef enum { EXACTLY, WITHOUT_UNIT, IN_ANY_CASE, BY_POSITION, NAME_RULE_COUNT } name_rule;

static bool starts_alike(const char *a, const char *b, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        const bool is_letter = (a[i] | 0x20) >= 'a' && (a[i] | 0x20) <= 'z';
        if (a[i] != b[i] && !(is_letter && (a[i] ^ 0x20) == b[i])) return false;
    }
    return true;
}

static bool is_named(const log_column *column, const char *name, name_rule rule)
{
    if (rule == EXACTLY) return strcmp(column->name, name) == 0;
    const size_t length = strlen(name);
    if (rule == BY_POSITION)
        return strspn(name, "0123456789") == length && strtoull(name, NULL, 10) == column->position;
    const bool is_bare = log_bare_length(column->name) == length;
    if (rule == WITHOUT_UNIT) return is_bare && strncmp(column->name, name, length) == 0;
    return (is_bare || strlen(column->name) == length) && starts_alike(column->name, name, length);
}

static void refuse_name(const log_table *table, const char *name, pb_error *error)
{
    suggestion best = {.given = name};
    char names[LISTED_COLUMNS * (sizeof(excerpt) + 4)] = "";
    size_t used = 0;
    for (size_t k = 0; k < table->column_count; k++) {
        const log_column *column = &table->columns[k];
        const size_t length = strlen(column->name);
        if (!table->lines && column->fault && strncmp(column->name, name, length) == 0 &&
            name[length] == '[') {
            error_write(error, PB_ERROR_ARGUMENT, "%s", column->fault); // that of a whole array
            return;
        }
        suggest_name(&best, column->name);
        if (k < LISTED_COLUMNS)
            used += (size_t)snprintf(names + used, sizeof names - used, "%s\"%s\"", k ? ", " : "",
                                     cell_excerpt(cell_of(column->name)).text);
    }
    error_write(error, PB_ERROR_ARGUMENT, "%s: there is no column \"%.200s\"%s; it has %s%s",
                log_header_place(table).text, name, best.advice, names,
                table->column_count > LISTED_COLUMNS ? " and more" : "");
}

const log_column *log_find(const log_table *table, const char *name, pb_error *error)
{
    for (name_rule rule = EXACTLY; rule < NAME_RULE_COUNT; rule++) {
        const log_column *found = NULL;
        for (const log_column *c = table->columns; c < table->columns + table->column_count; c++) {
            if (!is_named(c, name, rule)) continue;
            if (c->fault && !(c->is_repeated && rule == BY_POSITION)) {
                error_write(error, PB_ERROR_ARGUMENT, "%s", c->fault);
                return NULL;
            }
            if (found) {
                error_write(error, PB_ERROR_ARGUMENT,
                            "%s: \"%.100s\" may be \"%.100s\" or \"%.100s\": give the whole name",
                            log_header_place(table).text, name, found->name, c->name);
                return NULL;
            }
            found = c;
        }
        if (found) return found;
    }
    refuse_name(table, name, error);
    return NULL;
}

static cell unit_of(const log_column *column)
{
    const cell in_name = unit_in_name(column->name);
    return in_name.length || !column->unit ? in_name : cell_of(column->unit);
}

// Seconds since 1970 are below 1e10 and nanoseconds above 1e18; what lies between may also count
// from when a computer started. A spreadsheet's dates count days from 1900.
double log_time_unit(const log_table *table, const log_column *column)
{
    if (column->is_clock) return 1;
    if (unit_of(column).length) return unit_seconds(unit_of(column));
    const double first = column->origin + column->values[0];
    const double span = column->values[table->row_count - 1] - column->values[0];
    const bool may_be_days =
        first > 36526 && first < 73051 && span < 2e-5 * (double)(table->row_count - 1);
    return first >= 1e18 ? 1e-9 : first >= 1e10 || may_be_days ? NAN : 1;
}

const log_column *log_time_column(const log_table *table, double *seconds)
{
    const log_column *best = NULL;
    int best_rank = 0;
    for (const log_column *c = table->columns; c < table->columns + table->column_count; c++) {
        int rank = 2 * time_name_rank(c->name);
        if (c->unit && log_bare_length(c->name) == 1 && isnan(unit_seconds(cell_of(c->unit))))
            rank = 0; // T in kelvin
        if (!rank && c->is_clock && !c->fault) rank = c->values[table->row_count - 1] != 0;
        if (rank <= best_rank) continue;
        best = c;
        best_rank = rank;
    }
    *seconds = best ? log_time_unit(table, best) : 1;
    return best;
}

static pb_status refuse_missing_time(const log_table *table, size_t row, pb_error *error)
{
    double seconds;
    const log_column *column = log_time_column(table, &seconds);
    if (column && column->fault) return error_set(error, PB_ERROR_ARGUMENT, "%s", column->fault);
    if (!column || !isnan(seconds) || isnan(column->values[row]))
        return error_set(error, PB_ERROR_ARGUMENT,
                         "%s: the time is missing: fill it in, or delete "
                         "the row",
                         log_row_place(table, row).text);
    return error_set(error, PB_ERROR_ARGUMENT,
                     "%s: the unit of the time %s in column \"%.100s\" is not clear: name the "
                     "column \"time (UNIT)\", with s, ms, us, ns, min, h or d",
                     log_row_place(table, row).text,
                     decimal_from(column->origin + column->values[row]).text, column->name);
}

pb_status log_check_times(const log_table *table, const double *times, pb_error *error)
{
    for (size_t row = 0; row < table->row_count; row++) {
        if (!isfinite(times[row])) return refuse_missing_time(table, row, error);
        if (row == 0 || times[row] >= times[row - 1]) continue;
        return error_set(error, PB_ERROR_ARGUMENT,
                         "%s: time runs backwards, from %s s to %s s: sort the rows, or give each "
                         "trial a file of its own",
                         log_row_place(table, row).text, decimal_from(times[row - 1]).text,
                         decimal_from(times[row]).text);
    }
    return PB_OK;
}
