#include "src/io/log/column.h"

#include <math.h>

#include "src/io/log/formats.h"

static void sight(sighting *first, cell c, long line)
{
    if (!first->line) *first = (sighting){c, line};
}

static double add_number(column_reader *reader, const number *n, cell c, long line)
{
    column_evidence *seen = &reader->seen;
    if (isinf(n->value)) {
        sight(&seen->infinity, c, line);
        return NAN;
    }
    if (n->mark) sight(&(n->is_doubtful ? seen->doubtful : seen->sure)[n->mark == ','], c, line);
    seen->is_grouped |= n->is_grouped && n->mark;
    if (!seen->number.line && !reader->keeps_bits && !seen->stamp.line)
        seen->has_origin = counts_from_first(n->value, reader->is_time, n->exponent == 0) &&
                           number_as_instant(n, &seen->origin[reader->order]);
    sight(&seen->number, c, line);
    if (!seen->has_origin) return n->value;
    const instant origin = seen->origin[reader->order];
    instant exact;
    return number_as_instant(n, &exact) ? instant_since(exact, origin)
                                        : n->value - instant_since(origin, (instant){0});
}

// A clock has started again if it goes from the last 24th of its period to the first.
static void turn_clock(column_evidence *seen, stamp *s)
{
    const int64_t period = s->form == STAMP_CLOCK ? 86400 : 3600, now = s->time[0].whole;
    if (seen->last_clock >= period - period / 24 && seen->last_clock < period && now < period / 24)
        seen->turns += period;
    seen->last_clock = now;
    for (int order = 0; order < DATE_ORDER_COUNT; order++) s->time[order].whole += seen->turns;
}

static double add_stamp(column_reader *reader, stamp s, cell c, long line)
{
    column_evidence *seen = &reader->seen;
    if (s.form != STAMP_DATE) turn_clock(seen, &s);
    if (!seen->stamp.line) {
        seen->form = s.form;
        seen->has_origin = true;
        memcpy(seen->origin, s.time, sizeof s.time);
    }
    sight(&seen->stamp, c, line);
    if (s.form != seen->form) sight(&seen->other_stamp, c, line);
    double elapsed[DATE_ORDER_COUNT];
    for (int order = 0; order < DATE_ORDER_COUNT; order++) {
        if (!s.is_valid[order]) sight(&seen->invalid[order], c, line);
        elapsed[order] = instant_since(s.time[order], seen->origin[order]);
    }
    if (elapsed[MONTH_FIRST] != elapsed[DAY_FIRST]) sight(&seen->order_matters, c, line);
    return elapsed[reader->order];
}

void column_add(column_reader *reader, size_t row, cell c, long line)
{
    number n;
    stamp s;
    double value = NAN;
    if (number_read(c, reader->grouping, &n))
        value = add_number(reader, &n, c, line);
    else if (stamp_read(c, &s))
        value = add_stamp(reader, s, c, line);
    else if (!reader->seen.text.line && !number_is_missing(c))
        sight(cell_is_one_of(c, "inf +inf -inf infinity -infinity") ? &reader->seen.infinity
                                                                    : &reader->seen.text,
              c, line);
    reader->values[row] = value;
}

bool column_reconsider(column_reader *reader)
{
    const column_evidence *seen = &reader->seen;
    for (int mark = 0; mark < MARK_COUNT; mark++)
        if (seen->is_grouped && seen->doubtful[mark].line && !seen->sure[mark].line)
            reader->grouping = ".,"[mark];
    if (seen->invalid[MONTH_FIRST].line) reader->order = DAY_FIRST;
    return reader->grouping || reader->order == DAY_FIRST;
}

typedef struct {
    sighting cause, other; // the fault is a clash with the other, if there is one
    const char *text;
} finding;

static finding clash(sighting a, sighting b, const char *text)
{
    if (!a.line || !b.line) return (finding){0};
    return a.line > b.line ? (finding){a, b, text} : (finding){b, a, text};
}

// A mark that might part thousands is taken as decimal where its column, or else the rest of the
// file, shows that it is. With no evidence a point is, unless semicolons hint at decimal commas.
static finding check_marks(const column_evidence *seen, file_marks file)
{
    const sighting point = seen->sure[POINT].line ? seen->sure[POINT] : seen->doubtful[POINT];
    const sighting comma = seen->sure[COMMA].line ? seen->sure[COMMA] : seen->doubtful[COMMA];
    if (point.line && comma.line)
        return clash(point, comma, "use one decimal mark, and no mark between thousands");
    const int mark = comma.line ? COMMA : POINT;
    const bool is_usual = mark == POINT && file.separator != ';';
    if (seen->sure[mark].line || (!file.has[!mark] && (file.has[mark] || is_usual)))
        return (finding){0};
    return (finding){seen->doubtful[mark],
                     .text =
                         "may have decimals or thousands: save the numbers with no mark between "
                         "thousands, or with more than three decimals"};
}

static finding check_stamps(const column_evidence *seen)
{
    static const char *const one_form = "write all times in one form";
    if (seen->number.line) return clash(seen->number, seen->stamp, one_form);
    if (seen->other_stamp.line) return clash(seen->other_stamp, seen->stamp, one_form);
    if (seen->form == STAMP_SHORT)
        return (finding){seen->stamp, .text = "may be hours and minutes, or minutes and seconds: "
                                              "write it as 00:05:07"};
    if (seen->invalid[MONTH_FIRST].line || seen->invalid[DAY_FIRST].line)
        return clash(seen->invalid[MONTH_FIRST], seen->invalid[DAY_FIRST],
                     "write dates as 2024-03-31");
    return (finding){seen->order_matters,
                     .text = "may have the day or the month first: write dates as 2024-03-31"};
}

static finding find_fault(const column_evidence *seen, file_marks marks)
{
    if (seen->text.line)
        return (finding){seen->text,
                         .text = "is not a number: correct it, or leave the cell empty"};
    if (seen->infinity.line)
        return (finding){seen->infinity,
                         .text = "is not finite: correct it, or leave the cell empty"};
    return seen->stamp.line ? check_stamps(seen) : check_marks(seen, marks);
}

void column_finish(column_reader *reader, const char *path, file_marks marks, arena *memory)
{
    log_column *column = reader->column;
    const column_evidence *seen = &reader->seen;
    column->is_clock = seen->stamp.line;
    if (seen->has_origin) column->origin = instant_since(seen->origin[reader->order], (instant){0});
    const finding found = find_fault(seen, marks);
    if (!found.cause.line) return;
    const char *text = found.text;
    if (found.other.line)
        text = arena_format(memory, "does not go with \"%s\" on line %ld: %s",
                            cell_excerpt(found.other.text).text, found.other.line, text);
    column->fault = arena_format(memory, "%s:%ld: \"%s\" in column \"%s\" %s", path,
                                 found.cause.line, cell_excerpt(found.cause.text).text,
                                 cell_excerpt(cell_of(column->name)).text, text ? text : "");
}
