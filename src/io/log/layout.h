// Where a table stands in a text file, judged from its first rows.
#ifndef IO_LOG_LAYOUT_H
#define IO_LOG_LAYOUT_H

#include "src/io/log/cells.h"

typedef struct {
    cursor header, units; // `next` is NULL where there is no such row
    cursor body;
    size_t width; // cells in the header, or else in a typical row
} layout;

pb_status layout_find(arena *scratch, const char *path, const char *text, layout *found,
                      pb_error *error);

#endif
