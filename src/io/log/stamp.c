#include "src/io/log/stamp.h"

#include "src/io/names.h"

enum { HOUR = 3600, DAY = 24 * HOUR };

// A short cell, with a zero after it.
typedef const char *reader;

static bool take(reader *text, const char *letters)
{
    if (!**text || !strchr(letters, **text)) return false;
    ++*text;
    return true;
}

static bool take_integer(reader *text, int least_digits, int most_digits, int *value)
{
    int count = 0;
    for (*value = 0; count < most_digits && is_digit((*text)[count]); count++)
        *value = 10 * *value + ((*text)[count] - '0');
    if (count < least_digits) return false;
    *text += count;
    return true;
}

static bool take_word(reader *text, size_t length, const char *words, int *index)
{
    char word[4] = {0};
    if (strnlen(*text, length) < length) return false;
    *index = word_index(words, memcpy(word, *text, length), true);
    if (*index >= 0) *text += length;
    return *index >= 0;
}

// Counts in years that start in March, so that a leap day comes last.
static bool days_since_1970(int year, int month, int day, int64_t *days)
{
    static const int lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    const bool is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    if (month < 1 || month > 12 || day < 1 || day > lengths[month - 1] + (month == 2 && is_leap))
        return false;
    const int years = year - (month < 3), months = (month + 9) % 12;
    *days =
        365 * years + years / 4 - years / 100 + years / 400 + (153 * months + 2) / 5 + day - 719469;
    return true;
}

// 2024-03-31, 2024/03/31, 31.03.2024, 31 Mar 2024, 31-Mar-2024, 31/03/2024 or 3/31/2024.
static bool take_date(reader *text, stamp *s)
{
    int first, second = 0, third;
    const bool is_year_first = take_integer(text, 4, 4, &first);
    if (!is_year_first && !take_integer(text, 1, 2, &first)) return false;
    const char mark[] = {**text, '\0'};
    if (!take(text, "-/. ")) return false;
    const bool is_named =
        take_word(text, 3, "jan feb mar apr may jun jul aug sep oct nov dec", &second);
    second++;
    if (!is_named && (*mark == ' ' || !take_integer(text, 1, 2, &second))) return false;
    const int least = is_year_first ? 1 : *mark == '/' || is_named ? 2 : 4;
    if (!take(text, mark) || !take_integer(text, least, is_year_first ? 2 : 4, &third))
        return false;
    const int year = is_year_first ? first : third < 100 ? 2000 + third : third;
    const int day = is_year_first ? third : first;
    for (int order = 0; order < DATE_ORDER_COUNT; order++) {
        const bool is_swapped = order == MONTH_FIRST && !is_year_first && !is_named && *mark != '.';
        int64_t days = 0;
        s->is_valid[order] =
            days_since_1970(year, is_swapped ? day : second, is_swapped ? second : day, &days);
        s->time[order].whole = days * DAY;
    }
    return s->is_valid[MONTH_FIRST] || s->is_valid[DAY_FIRST];
}

static bool take_fraction(reader *text, double *fraction)
{
    if (!is_digit((*text)[**text != '\0']) || !take(text, ".,")) return false;
    double digits = 0, power = 1;
    for (; is_digit(**text); ++*text) {
        digits = 10 * digits + (**text - '0');
        power *= 10;
    }
    *fraction = digits / power;
    return true;
}

// What follows a time of day: AM or PM, and Z, UTC or an offset such as +01:00.
static bool take_suffixes(reader *text, int hours, instant *time)
{
    int word, offset, minutes = 0;
    (void)take(text, " ");
    if (take_word(text, 2, "am pm", &word)) {
        if (hours < 1 || hours > 12) return false;
        time->whole += (hours % 12 + 12 * word - hours) * HOUR;
        (void)take(text, " ");
    }
    (void)(take(text, "Zz") || take_word(text, 3, "utc gmt", &word));
    const int sign = **text == '-' ? -1 : 1;
    if (!take(text, "+-")) return true;
    if (!take_integer(text, 2, 2, &offset)) return false;
    (void)take(text, ":");
    (void)take_integer(text, 2, 2, &minutes);
    time->whole -= sign * (offset * HOUR + minutes * 60);
    return true;
}

static bool take_clock(reader *text, bool follows_date, stamp_form *form, instant *time)
{
    int hours, minutes, seconds = 0;
    if (!take_integer(text, 1, 4, &hours) || !take(text, ":") ||
        !take_integer(text, 2, 2, &minutes) || minutes > 59)
        return false;
    const bool has_seconds = take(text, ":");
    if (has_seconds && (!take_integer(text, 2, 2, &seconds) || seconds > 60)) return false;
    const bool has_fraction = take_fraction(text, &time->fraction);
    *form = has_seconds ? STAMP_CLOCK : has_fraction ? STAMP_MINUTES : STAMP_SHORT;
    if (*form == STAMP_MINUTES) {
        time->whole = hours * 60 + minutes;
        return !follows_date;
    }
    time->whole = hours * HOUR + minutes * 60 + seconds;
    return take_suffixes(text, hours, time);
}

bool stamp_read(cell c, stamp *read)
{
    char copy[64];
    if (c.length < 4 || c.length >= sizeof copy || !is_digit(*c.start)) return false;
    memcpy(copy, c.start, c.length);
    copy[c.length] = '\0';
    reader text = copy;
    *read = (stamp){.form = STAMP_DATE};
    const bool has_date = take_date(&text, read);
    if (has_date && !*text) return true;
    if (has_date && !take(&text, "Tt _")) return false;
    if (!has_date) {
        text = copy;
        *read = (stamp){.is_valid = {true, true}};
    }
    instant clock = {0};
    if (!take_clock(&text, has_date, &read->form, &clock) || *text) return false;
    if (has_date) read->form = STAMP_DATE;
    for (int order = 0; order < DATE_ORDER_COUNT; order++)
        read->time[order] = (instant){read->time[order].whole + clock.whole, clock.fraction};
    return true;
}
