#include "src/io/log/survey.h"

#include "src/io/log/stamp.h"

// In the order that settles a tie.
static const char separators[] = {'\t', ';', '|', ',', SPACES};
enum { SEPARATOR_COUNT = sizeof separators, BY_TABS = 0, BY_SPACES = SEPARATOR_COUNT - 1 };

cell_kind cell_kind_of(cell c)
{
    number n;
    stamp s;
    if (number_read(c, 0, &n) || stamp_read(c, &s)) return CELL_NUMBER;
    return number_is_missing(c) ? CELL_MISSING : CELL_TEXT;
}

row_survey row_survey_next(cursor *at)
{
    row_survey row = {.start = *at};
    for (bool has_more = true; has_more;) {
        cell c;
        has_more = cell_next(at, &c);
        row.cells++;
        if (c.length) row.width = row.cells;
        const cell_kind kind = cell_kind_of(c);
        row.texts += kind == CELL_TEXT;
        row.numbers += kind == CELL_NUMBER;
        for (size_t i = 0; kind == CELL_NUMBER && i < c.length; i++)
            row.digits += is_digit(c.start[i]);
    }
    return row;
}

static row_survey survey_with(cursor at, char separator)
{
    at.separator = separator;
    return row_survey_next(&at);
}

// The separator that leaves the most of a row's digits within numbers, or -1 if none parts it.
static int best_separator(cursor at, row_survey *best)
{
    int choice = -1;
    *best = survey_with(at, NO_SEPARATOR);
    const size_t whole = best->digits;
    for (int k = 0; k < SEPARATOR_COUNT; k++) {
        const row_survey row = survey_with(at, separators[k]);
        const bool is_stamp = separators[k] == SPACES && whole > 0; // a date and its time of day
        if (row.cells < 2 || row.digits == 0 || is_stamp ||
            row.digits < best->digits + (choice >= 0))
            continue;
        choice = k;
        *best = row;
    }
    return choice;
}

// Each row votes with as many votes as it then has numbers, so that a title counts for little.
char separator_find(const char *text, bool *is_doubtful)
{
    size_t votes[SEPARATOR_COUNT] = {0}, single_votes = 0, rows = 0;
    size_t widths[SEPARATOR_COUNT] = {0}; // of the last row of nothing but numbers
    *is_doubtful = true;
    for (cursor at = {text, 1, ','}; survey_goes_on(text, at, rows);) {
        if (line_is_comment(at.next)) {
            line_skip(&at);
            continue;
        }
        row_survey row;
        const int choice = best_separator(at, &row);
        if (choice < 0) single_votes += row.numbers;
        if (choice >= 0) votes[choice] += 2 * row.numbers;
        if (choice >= 0 && !row.texts) widths[choice] = row.numbers;
        if (choice >= 0 && separators[choice] == ',' && !survey_with(at, NO_SEPARATOR).numbers)
            *is_doubtful = false;
        rows += row.numbers > 0;
        (void)row_survey_next(&at);
    }
    int winner = 0;
    for (int k = 1; k < SEPARATOR_COUNT; k++)
        if (votes[k] > votes[winner]) winner = k;
    const bool is_aligned = widths[BY_TABS] && widths[BY_TABS] == widths[BY_SPACES];
    if (winner == BY_TABS && is_aligned) return SPACES; // with a tab here and spaces there
    const bool is_single = votes[winner] <= single_votes;
    *is_doubtful &= !is_single && separators[winner] == ',';
    return is_single ? (char)NO_SEPARATOR : separators[winner];
}
