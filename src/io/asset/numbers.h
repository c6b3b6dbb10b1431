// Numbers from files: an NPY array, or the columns of a table in text such as CSV.
#ifndef IO_ASSET_NUMBERS_H
#define IO_ASSET_NUMBERS_H

#include "src/io/asset/file.h"
#include "src/io/log/array.h"
#include "src/io/log/log.h"

// Both take a file whose contents have been read.
pb_status asset_array(const asset_file *file, npy_array *array);
pb_status asset_table(const asset_file *file, log_table *table);

// The factor to SI of the unit that a column names; 1 if it names none.
double log_column_unit(const log_column *column);

// All of an array's items, row by row.
void array_numbers(const npy_array *array, double *numbers);

// Fails with a message about the file's table.
pb_status asset_refuse_table(const asset_file *file, const pb_error *cause);

typedef struct {
    const char *column; // the first of `width` neighbours in a table
    bool is_chosen;     // otherwise a table that has only `width` columns may call them anything
    const char *unit;   // a column that names another is refused
    int width;
} number_request;

// Reads the file, which has `count` rows of finite numbers, into its arena.
pb_status numbers_read(asset_file *file, number_request wanted, double **numbers, size_t *count);

#endif
