#include "tools/cli/table.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "src/io/utf8.h"

enum { GUTTER = 2 };

const char *printable(arena *memory, const char *text)
{
    char *copy = arena_format(memory, "%s", text);
    if (!copy) return "";
    for (char *next = copy; *next; next++)
        if ((unsigned char)*next < ' ' || *next == '\x7f') *next = '?';
    return copy;
}

void table_add(table *grid, const char *format, ...)
{
    char *text;
    va_list values;
    va_start(values, format);
    const int length = vasprintf(&text, format, values);
    va_end(values);
    if (length < 0) {
        grid->memory->failed = true;
        return;
    }
    const char **cells = arena_extend(grid->memory, grid->cells, grid->cell_count, sizeof *cells);
    if (cells) {
        cells[grid->cell_count++] = printable(grid->memory, text);
        grid->cells = cells;
    }
    free(text);
}

void table_add_all(table *grid, const char *const *cells)
{
    for (size_t i = 0; i < grid->column_count; i++) table_add(grid, "%s", cells[i]);
}

static int width_of(const char *text)
{
    int width = 0;
    for (; *text; width++) (void)utf8_next(&text);
    return width;
}

// Spaces are printed only before text, so that no line ends in them.
static void print_row(const table *grid, const char *const *cells, const int *widths)
{
    int spaces = 0;
    for (size_t column = 0; column < grid->column_count; column++) {
        const int padding = widths[column] - width_of(cells[column]);
        const bool right =
            column < sizeof grid->right_aligned * CHAR_BIT && grid->right_aligned >> column & 1;
        if (right) spaces += padding;
        if (*cells[column]) {
            printf("%*s%s", spaces, "", cells[column]);
            spaces = 0;
        }
        spaces += GUTTER + (right ? 0 : padding);
    }
    putchar('\n');
}

pb_status table_print(const table *grid, pb_error *error)
{
    int *widths = ARENA_ZEROED(grid->memory, int, grid->column_count);
    if (grid->memory->failed) return error_no_memory(error);
    for (size_t i = 0; i < grid->cell_count; i++) {
        const int width = width_of(grid->cells[i]);
        if (width > widths[i % grid->column_count]) widths[i % grid->column_count] = width;
    }
    for (size_t i = 0; i < grid->cell_count; i += grid->column_count)
        print_row(grid, grid->cells + i, widths);
    return PB_OK;
}
