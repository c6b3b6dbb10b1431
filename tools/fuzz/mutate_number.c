#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "tools/fuzz/fuzz.h"

enum { LONGEST_NUMBER = 40 };

static const char *const EXTREMES[] = {
    "0",      "0",          "-0",         "1",           "-1",         "2",
    "3",      "0.5",        "255",        "65536",       "1000000",    "2147483647",
    "1e-9",   "2147483648", "4294967295", "-2147483648", "4294967297", "9223372036854775807",
    "1e9",    "1e19",       "1e29",       "-1e29",       "1e-29",      "18446744073709551615",
    "1e154",  "1e-160",     "1e300",      "-1e300",      "1.7e308",    "1e-300",
    "5e-324", "1e999",      "nan",        "inf",         "-inf",       ""};

static bool is_in_number(char letter)
{
    return letter && strchr("0123456789.e-+", letter);
}

static void change(char number[LONGEST_NUMBER], uint64_t *seed)
{
    static const double factors[] = {-1, 0.5, 2, 0.1, 10, 1e-3, 1e3, 1 + 1e-15};
    const double value = strtod(number, NULL);
    const size_t choice = draw(seed, 4);
    if (choice < 2)
        (void)snprintf(number, LONGEST_NUMBER, "%s",
                       EXTREMES[draw(seed, sizeof EXTREMES / sizeof *EXTREMES)]);
    else
        (void)snprintf(number, LONGEST_NUMBER, "%.16g",
                       choice == 2 ? value + (draw(seed, 2) ? 1 : -1)
                                   : value * factors[draw(seed, sizeof factors / sizeof *factors)]);
}

size_t mutate_number(char *input, size_t length, size_t room, uint64_t *seed)
{
    size_t start = length, seen = 0;
    for (size_t i = 0; i < length; i++) {
        const bool is_first =
            i == 0 || !(isalnum((unsigned char)input[i - 1]) || is_in_number(input[i - 1]));
        if (is_first && input[i] != 'e' && is_in_number(input[i]) && draw(seed, ++seen) == 0)
            start = i;
    }
    if (!seen) return 0;
    size_t end = start;
    while (end < length && is_in_number(input[end])) end++;
    char number[LONGEST_NUMBER] = "";
    if (end - start < sizeof number) memcpy(number, input + start, end - start);
    change(number, seed);
    const size_t written = strlen(number), total = start + written + length - end;
    if (total > room) return 0;
    memmove(input + start + written, input + end, length - end);
    memcpy(input + start, number, written); // NOLINT(bugprone-not-null-terminated-result)
    return total;
}
