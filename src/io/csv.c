#include "src/io/csv.h"

#include "src/io/decimal.h"
#include "src/io/staged_file.h"

// A spreadsheet runs a cell that starts like a formula, quoted or not, so such a cell gets an
// apostrophe; so does one that starts with an apostrophe, and a reader always drops the first.
// Semicolons, tabs and spaces are quoted too, since some locales and importers split there.
static void write_text(FILE *stream, const char *text)
{
    const bool quoted = strpbrk(text, ",\";\t\r\n ");
    if (quoted) (void)fputc('"', stream);
    if (strspn(text, "=+-@'\t\r\n ") > 0) (void)fputc('\'', stream);
    for (; *text; text++) {
        if (*text == '"') (void)fputc('"', stream);
        (void)fputc(*text, stream);
    }
    if (quoted) (void)fputc('"', stream);
}

pb_status csv_write_header(FILE *stream, const char *path, trajectory_layout layout,
                           pb_error *error)
{
    arena names = {0};
    (void)fputs("time", stream);
    for (size_t i = 0; i < layout.field_count; i++)
        for (size_t entry = 0; entry < layout.fields[i]->length; entry++) {
            arena_clear(&names);
            const char *name = trajectory_entry_name(&names, layout.fields[i], entry);
            if (!name) {
                arena_free(&names);
                return error_no_memory(error);
            }
            (void)fputc(',', stream);
            write_text(stream, name);
        }
    arena_free(&names);
    (void)fputs("," FORMAT_KEY "\n", stream);
    return ferror(stream) ? write_failure(path, error) : PB_OK;
}

pb_status csv_write_row(FILE *stream, const char *path, double time, const double *values,
                        size_t count, pb_error *error)
{
    (void)fputs(decimal_from(time).text, stream);
    for (size_t i = 0; i < count; i++) {
        (void)fputc(',', stream);
        (void)fputs(decimal_from(values[i]).text, stream);
    }
    (void)fprintf(stream, ",%d\n", TRAJECTORY_FORMAT);
    return ferror(stream) ? write_failure(path, error) : PB_OK;
}
