#include "src/io/log/units.h"

#include <math.h>

#include "src/io/log/log.h"

static const char UNITS[] =
    "s sec secs second seconds ms msec us µs μs ns min h hz khz m cm mm um µm μm km in inch ft "
    "meter meters metre metres rad radian radians mrad deg degree degrees ° rev rpm n kn mn nm mnm "
    "ncm nmm lbf kg g v mv volt volts a ma amp amps w j pa kpa mpa bar psi k c °c degc % percent "
    "count counts tick ticks au hh:mm:ss";

// The length of a bracket of the given ones that the text starts with, or 0.
static size_t bracket_at(const char *text, const char *narrow, const char *full_width)
{
    if (*text && strchr(narrow, *text)) return 1;
    return strncmp(text, full_width, strlen(full_width)) == 0 ? strlen(full_width) : 0;
}

static size_t opening_at(const char *text)
{
    return bracket_at(text, "([", "（");
}

static size_t closing_length(cell text)
{
    if (text.length >= 3 && bracket_at(text.start + text.length - 3, "", "）")) return 3;
    return text.length && strchr(")]", text.start[text.length - 1]);
}

cell unit_unwrapped(cell text)
{
    const size_t opening = text.length ? opening_at(text.start) : 0, closing = closing_length(text);
    if (!opening || !closing || opening + closing > text.length) return text;
    return (cell){text.start + opening, text.length - opening - closing, text.is_quoted};
}

// The length of the sign of a product, quotient or power that the text starts with, or 0.
static size_t operator_at(const char *text)
{
    if (strncmp(text, "·", 2) == 0 || strncmp(text, "²", 2) == 0 || strncmp(text, "³", 2) == 0)
        return 2;
    return strchr("/*^-. ()123", *text) != NULL;
}

bool unit_is_known(cell text)
{
    if (unit_unwrapped(text).length < text.length) return true;
    bool has_unit = false;
    for (size_t at = 0; at < text.length;) {
        size_t end = at;
        while (end < text.length && !operator_at(text.start + end)) end++;
        if (end > at && !cell_is_one_of((cell){text.start + at, end - at, false}, UNITS))
            return false;
        // "m1" and "v2" are names, and only "m/s2" has a power with no sign.
        if (end > at && at == 0 && end < text.length && is_digit(text.start[end])) return false;
        has_unit |= end > at;
        at = end < text.length ? end + operator_at(text.start + end) : end;
    }
    return has_unit;
}

double unit_seconds(cell text)
{
    static const struct {
        const char *words;
        double seconds;
    } units[] = {{"s sec secs second seconds sek", 1},
                 {"ms msec millis millisecond milliseconds", 1e-3},
                 {"us µs μs usec micros microsecond microseconds", 1e-6},
                 {"ns nsec nanos nanosecond nanoseconds", 1e-9},
                 {"min minute minutes", 60},
                 {"h hr hour hours", 3600},
                 {"d day days", 86400}};
    for (size_t i = 0; i < sizeof units / sizeof *units; i++)
        if (cell_is_one_of(text, units[i].words)) return units[i].seconds;
    return NAN;
}

// The brackets that end a name, with what they hold. Square ones with no space before them are an
// entry's, as in "qpos[knee]", unless they hold a unit.
static cell bracketed_end(const char *name)
{
    const cell whole = cell_of(name), none = {name + whole.length, 0, false};
    if (!closing_length(whole)) return none;
    int depth = 1;
    for (size_t at = whole.length - closing_length(whole); at-- > 1;) {
        depth += (bracket_at(name + at, ")]", "）") > 0) - (opening_at(name + at) > 0);
        if (depth > 0) continue;
        const cell end = cell_of(name + at);
        const bool is_index = name[at] == '[' && name[at - 1] != ' ';
        return is_index && !unit_is_known(unit_unwrapped(end)) ? none : end;
    }
    return none;
}

size_t log_bare_length(const char *name)
{
    size_t length = (size_t)(bracketed_end(name).start - name);
    while (length > 1 && name[length - 1] == ' ') length--;
    return length;
}

// A unit of time after the last of "_", "/" or a space, or the whole name, as "millis".
static cell time_suffix(const char *name)
{
    const char *start = name + strlen(name);
    while (start > name && !strchr("_/ ", start[-1])) start--;
    const cell suffix = cell_of(start);
    const bool is_unit = start > name ? !isnan(unit_seconds(suffix))
                                      : cell_is_one_of(suffix, "seconds milliseconds millis "
                                                               "microseconds micros nanoseconds");
    return is_unit ? suffix : cell_of(name + strlen(name));
}

cell unit_in_name(const char *name)
{
    const cell end = bracketed_end(name);
    return end.length ? unit_unwrapped(end) : time_suffix(name);
}

int time_name_rank(const char *name)
{
    const cell unit = unit_in_name(name);
    if (unit.start == name) return unit.length > 0;
    size_t length =
        bracketed_end(name).length ? log_bare_length(name) : (size_t)(unit.start - name);
    while (length && strchr("_/ ", name[length - 1])) length--;
    char stem[24];
    size_t kept = 0;
    for (size_t i = 0; i < length && kept < sizeof stem; i++)
        if (!strchr("_ ", name[i])) stem[kept++] = name[i];
    const cell word = {stem, kept, false};
    if (cell_is_one_of(word, "time")) return 5;
    if (cell_is_one_of(word, "t")) { // T may as well be a torque or a temperature
        if (unit.length && isnan(unit_seconds(unit))) return 0;
        return *name == 't' ? 4 : 1;
    }
    if (cell_is_one_of(word, "times elapsed elapsedtime timeelapsed simtime zeit temps tiempo"))
        return 3;
    return cell_is_one_of(word, "timestamp timestamps stamp datetime") ? 2 : 0;
}
