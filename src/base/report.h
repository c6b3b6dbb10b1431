// What loading tells the user: where an entity was written, warnings, and refusals.
#ifndef BASE_REPORT_H
#define BASE_REPORT_H

#include "src/base/arena.h"

typedef struct {
    const char *name; // never empty: an unnamed entity has its kind and index, as in "geom#3"
    const char *file;
    int line;
} origin;

typedef struct {
    arena *memory;
    pb_error *error;
    bool lenient;
    const char **warnings;
    size_t warning_count;
    struct model_sources *sources; // through which files are read, or NULL for the disk alone
} load_report;

// Each message starts with "file:line: ", or "file: " where the line is 0.
void report_write_error(load_report *report, pb_status status, origin where, const char *format,
                        ...) PRINTF_LIKE(4);
#define report_error(report, where, ...) \
    (report_write_error(report, PB_ERROR_SCENE, where, __VA_ARGS__), PB_ERROR_SCENE)

pb_status report_warning(load_report *report, origin where, const char *format, ...) PRINTF_LIKE(3);

// Physics that is not implemented: an error, or a warning and PB_OK when lenient. The text names
// the thing; " is not supported" is added.
pb_status report_unsupported(load_report *report, origin where, const char *format, ...)
    PRINTF_LIKE(3);

#endif
