// Turning the cells of one column into numbers. Some cells can be read only in the light of others,
// such as 1,234 and 01/02/2024: a first pass gathers the evidence, and may ask for a second.
#ifndef IO_LOG_COLUMN_H
#define IO_LOG_COLUMN_H

#include "src/io/log/log.h"
#include "src/io/log/stamp.h"

enum { POINT, COMMA, MARK_COUNT };

// The first cell of some kind. Its line is 0 until there is one.
typedef struct {
    cell text;
    long line;
} sighting;

typedef struct {
    sighting text, infinity, number, stamp;
    sighting other_stamp;                            // of another form than the first
    sighting sure[MARK_COUNT], doubtful[MARK_COUNT]; // decimal marks
    sighting invalid[DATE_ORDER_COUNT], order_matters;
    bool is_grouped;

    bool has_origin;
    instant origin[DATE_ORDER_COUNT];
    stamp_form form;
    int64_t last_clock, turns; // [s] a clock that starts again has turned
} column_evidence;

typedef struct {
    log_column *column;
    double *values;
    bool is_named, is_time, keeps_bits;
    char grouping;
    date_order order;
    column_evidence seen;
} column_reader;

void column_add(column_reader *reader, size_t row, cell c, long line);

// True if the evidence has changed how the column is read.
bool column_reconsider(column_reader *reader);

// What the whole file shows of its decimal mark.
typedef struct {
    bool has[MARK_COUNT];
    char separator;
} file_marks;

// Gives the column its origin and its fault.
void column_finish(column_reader *reader, const char *path, file_marks marks, arena *memory);

#endif
