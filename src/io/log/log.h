// Tables of measurements, from CSV as labs save it or from NPZ.
#ifndef IO_LOG_LOG_H
#define IO_LOG_LOG_H

#include "src/base/arena.h"

typedef struct {
    const char *name;     // as the header has it, trimmed
    const double *values; // by row; NaN for an empty cell
    const char *fault;    // NULL, or why it holds no numbers, with the file, line and cell. That is
                          // an error only to a caller that needs the column.
    const char *unit;     // from a row of units or from `units/<name>`, or NULL
    size_t position;      // in the file, from 1
    double origin; // taken off each value: time stamps count from the first, to keep their digits
    bool is_clock; // it had dates or times of day, and its values are seconds
    bool is_repeated; // its only fault is that another column has its name
} log_column;

typedef struct {
    const char *path;
    log_column *columns;            // without the format's version, which reading checks
    size_t column_count, row_count; // there is at least one row
    const long *lines;              // of each row, from 1; NULL where the file has no lines
    long header_line;               // 0 where the file has no lines
    const char *notice;             // NULL, or a repair that the user should hear of
} log_table;

// Fails with PB_ERROR_FILE if the file cannot be read, and PB_ERROR_ARGUMENT if it is no table.
pb_status log_read(arena *memory, const char *path, log_table *table, pb_error *error);

// The start of a message: "file:line", or "file, row N" where there are no lines.
typedef struct {
    char text[512];
} log_place;

log_place log_header_place(const log_table *table);
log_place log_row_place(const log_table *table, size_t row);

// The column of that name. NULL, with an error that has the place and the nearest name, if there
// is none or it has a fault. Failing the whole name, it may be given without its unit, then in
// another case, and at last as the column's position.
const log_column *log_find(const log_table *table, const char *name, pb_error *error);

// A column's name without a unit in brackets after it: "angle" for "angle (rad)" or "angle [rad]".
// Gives the length of that part.
size_t log_bare_length(const char *name);

// The column that holds the time by its name, such as "t", "Time (ms)" or "timestamp", or NULL.
// `seconds` gets the length of its unit.
const log_column *log_time_column(const log_table *table, double *seconds);

// The length [s] of the unit of a column that holds times. NaN if that is not clear, which
// log_check_times then explains.
double log_time_unit(const log_table *table, const log_column *column);

// Fails, with the place, unless every row has a time and none is before the one above it.
pb_status log_check_times(const log_table *table, const double *times, pb_error *error);

#endif
