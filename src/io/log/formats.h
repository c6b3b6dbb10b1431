// The readers of each format, and what they share.
#ifndef IO_LOG_FORMATS_H
#define IO_LOG_FORMATS_H

#include "src/io/log/log.h"
#include "src/io/text.h"

typedef struct {
    arena *memory;  // for the table
    arena *scratch; // holds the contents
    file_text contents;
    log_table *table; // which has its path
    pb_error *error;
} log_reading;

pb_status delimited_read(const log_reading *reading);
pb_status archive_read(const log_reading *reading);    // NPZ
pb_status lone_array_read(const log_reading *reading); // NPY

// Fails unless this release reads that version of its own format.
pb_status version_check(const log_reading *reading, double version);

// Whether a column that starts so counts from its first value, so as to keep all its digits.
static inline bool counts_from_first(double first, bool is_time, bool is_integer)
{
    return (is_time && first >= 1e9) || (is_integer && first > 0x1p53);
}

#endif
