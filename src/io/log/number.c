#include "src/io/log/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_DIGITS = 19, LONGEST_NUMBER = 400, EXACT_POWERS = 27, LARGEST_EXPONENT = 100000 };

__extension__ typedef unsigned __int128 uint128;

// A number's text, taken apart.
typedef struct {
    const char *next, *end;
    char digits[LONGEST_NUMBER + 16]; // the significant ones
    int count;
    uint64_t leading; // the first MOST_DIGITS of them
} scan;

static bool take(scan *s, const char *text)
{
    const size_t length = strlen(text);
    if ((size_t)(s->end - s->next) < length || memcmp(s->next, text, length) != 0) return false;
    s->next += length;
    return true;
}

static bool take_minus(scan *s)
{
    return !take(s, "+") && (take(s, "-") || take(s, "\xe2\x88\x92"));
}

static int take_digits(scan *s)
{
    const char *start = s->next, *c = start, *end = s->end;
    int count = s->count;
    uint64_t leading = s->leading;
    while (count == 0 && c < end && *c == '0') c++;
    for (; c < end && is_digit(*c); c++) {
        if (count < MOST_DIGITS) leading = 10 * leading + (uint64_t)(*c - '0');
        s->digits[count++] = *c;
    }
    s->next = c;
    s->count = count;
    s->leading = leading;
    return (int)(c - start);
}

static bool is_group(const char *text, const char *end)
{
    return end - text >= 3 && is_digit(text[0]) && is_digit(text[1]) && is_digit(text[2]) &&
           (end - text == 3 || !is_digit(text[3]));
}

// Takes what follows the first one to three digits, if that can only be groups of thousands.
static void take_groups(scan *s, char grouping, number *n)
{
    static const char *const marks[] = {",", ".", "'", "\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x89"};
    const char *start = s->next;
    size_t k = 0;
    while (k < sizeof marks / sizeof *marks && !take(s, marks[k])) k++;
    const char *group = s->next;
    s->next = start;
    if (group == start || !is_group(group, s->end)) return;
    if (k < 2) {
        n->is_doubtful = group + 3 == s->end && *start != grouping;
        if (group + 3 == s->end ? n->is_doubtful : group[3] != ',' && group[3] != '.') return;
        n->mark = *marks[1 - k];
    }
    n->is_grouped = true;
    while (is_group(s->next + strlen(marks[k]), s->end) && take(s, marks[k])) (void)take_digits(s);
}

static bool take_exponent(scan *s, int *exponent)
{
    if (!take(s, "e") && !take(s, "E")) return true;
    const int sign = take_minus(s) ? -1 : 1;
    const char *start = s->next;
    int size = 0;
    for (; s->next < s->end && is_digit(*s->next); s->next++)
        if (size < LARGEST_EXPONENT) size = 10 * size + (*s->next - '0');
    *exponent += sign * size;
    return s->next > start;
}

static uint64_t power_of_five(int exponent)
{
    uint64_t power = 1;
    for (uint64_t square = 5; exponent; exponent /= 2, square *= square)
        if (exponent & 1) power *= square;
    return power;
}

// digits 10^exponent = digits 5^exponent 2^exponent, in integers and so with a single rounding. A
// quotient has 63 bits or more, and its last one says whether there was a remainder.
static double scaled_exactly(uint64_t digits, int exponent)
{
    const uint64_t power = power_of_five(abs(exponent));
    if (exponent >= 0) return (double)((uint128)digits * power) * (double)(1 << exponent);
    const int above = __builtin_clzll(digits), below = __builtin_clzll(power);
    const uint128 dividend = (uint128)(digits << above) << 63;
    const uint64_t divisor = power << below, quotient = (uint64_t)(dividend / divisor);
    return ldexp((double)(quotient | ((uint128)quotient * divisor != dividend)),
                 exponent + below - above - 63);
}

static double scaled(scan *s, int exponent)
{
    if (s->count == 0) return 0;
    if (s->count <= MOST_DIGITS && abs(exponent) <= EXACT_POWERS)
        return scaled_exactly(s->leading, exponent);
    (void)snprintf(s->digits + s->count, sizeof s->digits - (size_t)s->count, "e%d", exponent);
    return strtod(s->digits, NULL); // with no decimal mark, the locale has no say
}

static bool read_truth(cell c, number *n)
{
    n->value = (double)(n->digits = cell_is_one_of(c, "true"));
    return cell_is_one_of(c, "true false");
}

bool number_read(cell c, char grouping, number *read)
{
    *read = (number){0};
    if (c.length == 0 || c.length > LONGEST_NUMBER) return false;
    scan s;
    s.next = c.start;
    s.end = c.start + c.length;
    s.count = 0;
    s.leading = 0;
    const bool is_negative = take_minus(&s);
    const int whole = take_digits(&s);
    if (whole > 0 && whole <= 3 && s.count == whole) take_groups(&s, grouping, read);
    int decimals = 0;
    if (take(&s, ".") || take(&s, ",")) {
        const char mark = s.next[-1];
        decimals = take_digits(&s);
        if ((read->mark && read->mark != mark) || (mark == ',' && !decimals)) return false;
        read->mark = mark;
    }
    if (whole + decimals == 0) return read_truth(c, read);
    int exponent = -decimals;
    if (!take_exponent(&s, &exponent) || s.next != s.end) return false;
    read->digits = s.leading;
    read->exponent = exponent + (s.count > MOST_DIGITS ? s.count - MOST_DIGITS : 0);
    read->value = is_negative ? -scaled(&s, exponent) : scaled(&s, exponent);
    return true;
}

bool number_is_missing(cell c)
{
    return c.length == 0 || cell_is_one_of(c, "nan -nan +nan nan(ind) -nan(ind) NA N/A <NA> NaT "
                                              "#N/A #NA #NV #N/D #N/B null none - -- ---");
}

bool number_as_instant(const number *n, instant *exact)
{
    if (!(n->value >= 0 && n->value < 9e18) || abs(n->exponent) >= MOST_DIGITS) return false;
    const uint64_t power = power_of_five(abs(n->exponent)) << abs(n->exponent);
    if (n->exponent >= 0)
        *exact = (instant){(int64_t)(n->digits * power), 0};
    else
        *exact =
            (instant){(int64_t)(n->digits / power), (double)(n->digits % power) / (double)power};
    return true;
}
