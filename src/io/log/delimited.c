// Tables in text: CSV and its kin.
#include <errno.h>
#include <math.h>

#include "src/io/log/column.h"
#include "src/io/log/formats.h"
#include "src/io/log/layout.h"
#include "src/io/log/survey.h"
#include "src/io/log/units.h"
#include "src/io/trajectory.h"

typedef struct {
    const log_reading *reading;
    layout place;
    column_reader *columns;
    column_reader *version; // or NULL
    long *lines;
    row_survey shortest; // of the rows that were read
} table_reader;

static bool is_plain_ascii(file_text contents)
{
    unsigned char any = 0; // a loop with no exit is vectorised
    for (size_t i = 0; i < contents.length; i++)
        any |= (unsigned char)(contents.bytes[i] | (contents.bytes[i] - 1));
    return any < 0x80;
}

static size_t count_filled_lines(const char *text, const char *end)
{
    size_t count = 1;
    for (const char *c = text; c + 1 < end; c++)
        count += ((c[0] == '\n') | (c[0] == '\r')) & (c[1] != '\n') & (c[1] != '\r');
    return count;
}

// The next cell of a row that may have ended, or may not be there.
static cell next_or_empty(cursor *at)
{
    cell c = {0};
    if (at->next && !cell_next(at, &c)) at->next = NULL;
    return c;
}

static pb_status open_columns(table_reader *t, size_t most_rows)
{
    arena *memory = t->reading->memory;
    log_column *columns = t->reading->table->columns =
        ARENA_ZEROED(memory, log_column, t->place.width);
    t->columns = ARENA_ZEROED(t->reading->scratch, column_reader, t->place.width);
    t->lines = ARENA_ARRAY(memory, long, most_rows);
    if (!columns || !t->columns || !t->lines) return error_no_memory(t->reading->error);
    cursor names = t->place.header, units = t->place.units;
    for (size_t k = 0; k < t->place.width; k++) {
        const cell name = next_or_empty(&names), unit = unit_unwrapped(next_or_empty(&units));
        const bool has_unit = !number_is_missing(unit);
        double *values = ARENA_ARRAY(memory, double, most_rows);
        columns[k] = (log_column){.name = name.length ? cell_text(memory, name)
                                                      : arena_format(memory, "%zu", k + 1),
                                  .values = values,
                                  .unit = has_unit ? cell_text(memory, unit) : NULL,
                                  .position = k + 1};
        if (!values || !columns[k].name) return error_no_memory(t->reading->error);
        t->columns[k] = (column_reader){&columns[k], values, .is_named = name.length > 0,
                                        .is_time = time_name_rank(columns[k].name) > 0};
        if (cell_is_one_of(name, FORMAT_KEY)) t->version = &t->columns[k];
    }
    for (size_t k = 0; k < t->place.width; k++) t->columns[k].keeps_bits = t->version;
    return PB_OK;
}

static pb_status refuse_row(const table_reader *t, cursor at, const char *advice)
{
    const long line = at.line;
    cursor whole = {at.next, line, NO_SEPARATOR};
    cell text;
    (void)cell_next(&whole, &text);
    const row_survey row = row_survey_next(&at);
    const char *model =
        t->place.header.next
            ? arena_format(t->reading->scratch, "the header on line %ld has", t->place.header.line)
            : "other rows have";
    return error_set(t->reading->error, PB_ERROR_ARGUMENT,
                     "%s:%ld: \"%s\" has %zu %s, but %s %zu: %s", t->reading->table->path, line,
                     cell_excerpt(text).text, row.cells, row.cells == 1 ? "cell" : "cells",
                     model ? model : "", t->place.width, advice);
}

static pb_status refuse_long_row(const table_reader *t, cursor at)
{
    return refuse_row(t, at,
                      at.separator == ','
                          ? "name every column, and start a title with #; decimal commas need "
                            "quotes, or semicolons between cells"
                          : "name every column, and start a title with #");
}

static pb_status refuse_short_row(const table_reader *t)
{
    return refuse_row(
        t, t->shortest.start,
        t->place.body.separator == SPACES
            ? "write NaN for a missing value, quote names that hold spaces, and start "
              "a remark with #"
            : "keep the separators of empty cells, and start a remark with #");
}

static pb_status read_row(table_reader *t, cursor *at, size_t row)
{
    const cursor start = *at;
    t->lines[row] = start.line;
    size_t count = 0;
    for (bool has_more = true; has_more; count++) {
        cell c;
        has_more = cell_next(at, &c);
        if (count < t->place.width)
            column_add(&t->columns[count], row, c, start.line);
        else if (c.length)
            return refuse_long_row(t, start);
    }
    if (count < t->shortest.cells) t->shortest = (row_survey){.start = start, .cells = count};
    for (; count < t->place.width; count++) t->columns[count].values[row] = NAN;
    const double version = t->version ? t->version->values[row] : NAN;
    return isnan(version) ? PB_OK : version_check(t->reading, version);
}

// Where the table ends: before closing remarks, and before a last row that was cut off.
static const char *find_end(const table_reader *t, const char *end)
{
    cursor body = t->place.body;
    const size_t cells = row_survey_next(&body).cells;
    for (const char *line = end; line > body.next; end = line) {
        const bool has_line_end = end[-1] == '\n' || end[-1] == '\r';
        for (line = end - 1; line > body.next && line[-1] != '\n' && line[-1] != '\r';) line--;
        cursor at = {line, 0, body.separator};
        if (line_is_blank(at) || line_is_comment(line)) continue;
        const row_survey row = row_survey_next(&at);
        const bool is_lone = row.width == 1 || (body.separator == SPACES && row.cells != cells);
        if (cells > 1 && is_lone && row.texts && !row.numbers) continue;
        if (has_line_end || row.cells >= cells || memchr(line, '"', (size_t)(end - line))) break;
        t->reading->table->notice =
            arena_format(t->reading->memory, "%s: the last line is cut short, and is left out",
                         t->reading->table->path);
    }
    return end;
}

static pb_status read_rows(table_reader *t, const char *end)
{
    size_t *count = &t->reading->table->row_count;
    *count = 0;
    t->shortest = (row_survey){.cells = t->place.width};
    for (size_t k = 0; k < t->place.width; k++) t->columns[k].seen = (column_evidence){0};
    for (cursor at = t->place.body; at.next < end;) {
        if (!is_digit(*at.next) && (line_is_blank(at) || line_is_comment(at.next)))
            line_skip(&at);
        else
            TRY(read_row(t, &at, (*count)++));
    }
    return PB_OK;
}

static bool has_values(const column_reader *c)
{
    return c->seen.number.line || c->seen.stamp.line || c->seen.infinity.line;
}

// A row may end before remarks and unnamed empty columns. Otherwise any cell might be the missing
// one.
static pb_status check_short_rows(const table_reader *t)
{
    for (size_t k = t->shortest.cells; k < t->place.width; k++) {
        const column_reader *c = &t->columns[k];
        if (has_values(c) || (c->is_named && !c->seen.text.line)) return refuse_short_row(t);
    }
    return PB_OK;
}

// The row numbers that pandas and R write first, under no name.
static bool is_index(const table_reader *t, const column_reader *c)
{
    if (c != t->columns || c->is_named || !t->place.header.next) return false;
    for (size_t row = 0; row < t->reading->table->row_count; row++)
        if (c->values[row] != (double)row + (c->values[0] == 1)) return false;
    return true;
}

static void finish_columns(table_reader *t)
{
    log_table *table = t->reading->table;
    file_marks marks = {.separator = t->place.body.separator};
    for (size_t k = 0; k < t->place.width; k++)
        for (int mark = 0; mark < MARK_COUNT; mark++)
            marks.has[mark] |= t->columns[k].seen.sure[mark].line && !t->columns[k].seen.text.line;
    for (column_reader *c = t->columns; c < t->columns + t->place.width; c++) {
        const bool is_empty = !c->is_named && !has_values(c) && !c->seen.text.line;
        if (c == t->version || is_empty || is_index(t, c)) continue;
        column_finish(c, table->path, marks, t->reading->memory);
        table->columns[table->column_count++] = *c->column;
    }
    table->lines = t->lines;
    table->header_line = t->place.header.next ? t->place.header.line : t->place.body.line;
}

pb_status delimited_read(const log_reading *reading)
{
    file_text text = reading->contents;
    const int failure = is_plain_ascii(text) ? 0 : text_decode_xml(reading->scratch, &text);
    if (failure == ENOMEM) return error_no_memory(reading->error);
    if (failure)
        return error_set(reading->error, PB_ERROR_ARGUMENT,
                         "%s: is neither text nor NPZ, since it holds zero bytes: save it as CSV",
                         reading->table->path);
    table_reader t = {.reading = reading};
    TRY(layout_find(reading->scratch, reading->table->path, text.bytes, &t.place, reading->error));
    const char *end = find_end(&t, text.bytes + text.length);
    TRY(open_columns(&t, count_filled_lines(t.place.body.next, end)));
    TRY(read_rows(&t, end));
    TRY(check_short_rows(&t));
    bool has_changed = false;
    for (size_t k = 0; k < t.place.width; k++) has_changed |= column_reconsider(&t.columns[k]);
    if (has_changed) TRY(read_rows(&t, end));
    finish_columns(&t);
    return PB_OK;
}
