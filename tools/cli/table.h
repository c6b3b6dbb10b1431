// Text in aligned columns, for standard output.
#ifndef CLI_TABLE_H
#define CLI_TABLE_H

#include "src/base/arena.h"

typedef struct {
    arena *memory;
    size_t column_count;
    unsigned right_aligned; // a bit for each of the first columns
    const char **cells;     // row by row
    size_t cell_count;
} table;

// Adds the next cell. A lack of memory is reported by table_print.
void table_add(table *grid, const char *format, ...) PRINTF_LIKE(2);
void table_add_all(table *grid, const char *const *cells);

pb_status table_print(const table *grid, pb_error *error);

// A copy of a user's text with '?' for each control character, so that it stays on its line.
const char *printable(arena *memory, const char *text);

#endif
