// Arithmetic on a log's columns: numbers, `pi`, names of columns, + - * / and brackets. A name that
// could be taken for something else goes in quotes.
#ifndef JOBS_IDENTIFY_FORMULA_H
#define JOBS_IDENTIFY_FORMULA_H

#include "src/io/log/log.h"

// Reads the formula at `*text`, up to a comma or the end, and gives its value in each row. Marks
// the columns that it reads in `used`.
pb_status formula_evaluate(arena *memory, const log_table *table, const char **text, bool *used,
                           double **values, pb_error *error);

#endif
