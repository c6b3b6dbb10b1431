#include "src/io/log/layout.h"

#include "src/io/log/survey.h"
#include "src/io/log/units.h"

// The rows at the start of a file that are not blank.
typedef struct {
    row_survey *rows;
    bool *are_comments; // a comment's row starts after its marks
    size_t count;
} sample;

static bool take_sample(arena *scratch, cursor at, sample *s)
{
    const char *text = at.next;
    *s = (sample){0};
    for (size_t numeric = 0; survey_goes_on(text, at, numeric);) {
        if (line_is_blank(at)) {
            line_skip(&at);
            continue;
        }
        s->rows = arena_extend(scratch, s->rows, s->count, sizeof *s->rows);
        s->are_comments = arena_extend(scratch, s->are_comments, s->count, sizeof(bool));
        if (!s->rows || !s->are_comments) return false;
        const bool is_comment = s->are_comments[s->count] = line_is_comment(at.next);
        cursor row = at;
        if (is_comment) row.next += strspn(row.next, " #%/");
        s->rows[s->count] = row_survey_next(&row);
        numeric += !is_comment && s->rows[s->count].numbers;
        s->count++;
        if (is_comment)
            line_skip(&at);
        else
            at = row;
    }
    return true;
}

// The row with the most numbers in the later half of the weightiest run of rows that have some.
// NULL if there is none.
static const row_survey *typical_row(const sample *s)
{
    size_t first = 0, weight = 0, best_first = 0, best_last = 0, best_weight = 0;
    for (size_t i = 0; i < s->count; i++) {
        if (s->are_comments[i]) continue;
        if (!s->rows[i].numbers && s->rows[i].texts) weight = 0;
        if (!s->rows[i].numbers) continue;
        if (!weight) first = i;
        weight += s->rows[i].numbers;
        if (weight < best_weight) continue;
        best_weight = weight;
        best_first = first;
        best_last = i;
    }
    if (!best_weight) return NULL;
    const row_survey *typical = &s->rows[best_last];
    for (size_t i = best_last; i-- > (best_first + best_last + 1) / 2;)
        if (!s->are_comments[i] && s->rows[i].numbers >= typical->numbers) typical = &s->rows[i];
    return typical;
}

// Whether a row has text where another has a number.
static bool has_text_for_number(cursor row, cursor other)
{
    for (bool has_more = true; has_more;) {
        cell a, b;
        has_more = cell_next(&row, &a);
        has_more &= cell_next(&other, &b);
        if (cell_kind_of(a) == CELL_TEXT && cell_kind_of(b) == CELL_NUMBER) return true;
    }
    return false;
}

static size_t first_like(const sample *s, const row_survey *typical)
{
    for (size_t i = 0;; i++) {
        const row_survey *row = &s->rows[i];
        if (!s->are_comments[i] && 2 * row->numbers > typical->numbers &&
            !has_text_for_number(row->start, typical->start))
            return i;
    }
}

// A line of dashes, as under the header of a printed table, or a dash for each missing unit.
static bool is_rule(const row_survey *row)
{
    const char *end = row->start.next + strspn(row->start.next, "-=_:+|,;\"\t ");
    return strchr("\r\n", *end);
}

// Whether half or more of a row's cells are units, each under a name.
static bool holds_units(cursor row, cursor names)
{
    size_t units = 0, others = 0;
    for (bool has_more = true, has_names = true; has_more;) {
        cell c, name = {0};
        has_more = cell_next(&row, &c);
        if (has_names) has_names = cell_next(&names, &name);
        if (c.length == 0 || cell_is_one_of(c, "- 1")) continue;
        if (cell_kind_of(c) == CELL_NUMBER || cell_kind_of(name) != CELL_TEXT) return false;
        units += unit_is_known(c);
        others += !unit_is_known(c);
    }
    return units > 0 && units >= others;
}

// A header may be parted otherwise than its rows: numpy.savetxt writes it as it was typed, and
// names over aligned columns may hold single spaces.
static bool fit_separator(row_survey *row, size_t width)
{
    const char separators[] = {row->start.separator, WIDE_SPACES, ',', ';', '\t', SPACES};
    for (size_t k = 0; k < sizeof separators; k++) {
        cursor at = row->start;
        at.separator = separators[k];
        const row_survey parted = row_survey_next(&at);
        if (parted.numbers || !parted.texts || parted.width != width) continue;
        *row = parted;
        return true;
    }
    return false;
}

// The nearest row above `below` that could name the columns, or `below` if there is none.
static size_t names_above(const sample *s, size_t below, size_t width, bool is_comment)
{
    for (size_t i = below; i-- > 0;) {
        row_survey *row = &s->rows[i];
        if (s->are_comments[i] != is_comment || row->numbers || !row->texts || is_rule(row))
            continue;
        const bool is_spaced = row->start.separator == SPACES;
        if ((is_comment || is_spaced) && fit_separator(row, width)) return i;
        if (!is_comment && (row->width > 1 || width == 1)) return i;
    }
    return below;
}

static size_t header_above(const sample *s, size_t body, size_t width, bool is_comment)
{
    const size_t nearest = names_above(s, body, width, is_comment);
    const size_t upper = names_above(s, nearest, width, is_comment);
    return upper < nearest && holds_units(s->rows[nearest].start, s->rows[upper].start) ? upper
                                                                                        : nearest;
}

// The header's row, or `body` if there is none.
static size_t find_header(const sample *s, size_t body, const row_survey *typical)
{
    const size_t width = typical->width;
    const size_t plain = header_above(s, body, width, false),
                 commented = header_above(s, body, width, true);
    const bool is_title = plain < commented && commented < body && s->rows[plain].width != width;
    if (plain < body && !is_title) return plain;
    if (commented < body) return commented;
    // Some of the names may be numbers, as in "time,0,1,2".
    const row_survey *above = body && !s->are_comments[body - 1] ? &s->rows[body - 1] : NULL;
    return above && above->width == width && has_text_for_number(above->start, typical->start)
               ? body - 1
               : body;
}

static void place_under_header(const sample *s, size_t header, size_t body, layout *found)
{
    found->header = s->rows[header].start;
    found->width = s->rows[header].cells;
    size_t i = header + 1;
    for (; i < body; i++) {
        if (!found->units.next && holds_units(s->rows[i].start, found->header))
            found->units = s->rows[i].start;
        else if (!s->are_comments[i] && !is_rule(&s->rows[i]))
            break;
    }
    found->body = s->rows[i].start;
}

static pb_status place_table(arena *scratch, const char *path, cursor start, layout *found,
                             pb_error *error)
{
    sample s;
    if (!take_sample(scratch, start, &s)) return error_no_memory(error);
    const row_survey *typical = s.count ? typical_row(&s) : NULL;
    if (!typical)
        return error_set(error, PB_ERROR_ARGUMENT, "%s: %s", path,
                         s.count ? "no row holds a number" : "the file is empty");
    size_t body = first_like(&s, typical);
    const size_t header = find_header(&s, body, typical);
    *found = (layout){.width = typical->cells};
    if (header < body) {
        place_under_header(&s, header, body, found);
        return PB_OK;
    }
    for (size_t i = body; i-- > 0 && (s.are_comments[i] || !s.rows[i].texts);)
        if (!s.are_comments[i] && s.rows[i].cells >= typical->width && !is_rule(&s.rows[i]))
            body = i;
    found->body = s.rows[body].start;
    return PB_OK;
}

// Excel's first line, "sep=;".
static bool take_declared_separator(cursor *at)
{
    const char *line = at->next + (*at->next == '"');
    if (!cell_is_one_of((cell){line, strnlen(line, 4), false}, "sep=") || strchr("\r\n\"", line[4]))
        return false;
    if (!strchr("\r\n\",;\t", line[5]) || (unsigned char)line[4] > '~') return false;
    at->separator = line[4];
    line_skip(at);
    return true;
}

pb_status layout_find(arena *scratch, const char *path, const char *text, layout *found,
                      pb_error *error)
{
    cursor start = {text, 1, 0};
    bool is_doubtful = false;
    if (!take_declared_separator(&start)) start.separator = separator_find(text, &is_doubtful);
    TRY(place_table(scratch, path, start, found, error));
    if (!is_doubtful || found->header.next) return PB_OK;
    start.separator = NO_SEPARATOR;
    TRY(place_table(scratch, path, start, found, error));
    if (found->header.next) return PB_OK;
    cell row;
    const long line = found->body.line;
    (void)cell_next(&found->body, &row);
    return error_set(error, PB_ERROR_ARGUMENT,
                     "%s:%ld: \"%s\" may be one number or several: add a header, or a first line "
                     "\"sep=,\" for several",
                     path, line, cell_excerpt(row).text);
}
