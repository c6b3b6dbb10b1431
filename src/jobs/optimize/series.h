// Values of some entries in time, from a list of numbers or from a table.
#ifndef JOBS_OPTIMIZE_SERIES_H
#define JOBS_OPTIMIZE_SERIES_H

#include "src/io/entries.h"
#include "src/io/task/task.h"

typedef struct {
    size_t count, width;
    double *times;      // [steps] of each row, rising
    double *values;     // count x width; NaN for a gap
    const char *notice; // a warning about its file, or NULL
} series;

// Rows of a rollout, both ends included.
typedef struct {
    size_t first, last;
} row_span;

// One number, or one for each entry, into a new array. With none, all are `otherwise`.
pb_status numbers_by_entry(arena *memory, const char *name, pb_numbers given, size_t count,
                           double otherwise, double **values, pb_error *error);

// As many rows as `counted` has go to those. Any other number is spread evenly over `window`.
pb_status series_from_numbers(arena *memory, const char *name, pb_numbers given, size_t width,
                              row_span counted, row_span window, series *made, pb_error *error);

// `columns` may be NULL for the entries' own names. With no time column, a row is a step.
pb_status series_from_file(arena *memory, const char *path, const char *columns, entry_list entries,
                           double timestep, series *made, pb_error *error);

// Writes a column at rows 0 to `last`, `stride` apart. It is linear between its values, and held
// beyond them.
void series_sample(const series *from, size_t column, size_t last, double *rows, size_t stride);

#endif
