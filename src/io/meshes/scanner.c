#include "src/io/meshes/scanner.h"

#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void scan_write_error(scanner *from, const char *format, ...)
{
    if (!scan_is_sound(from)) return;
    char text[sizeof(pb_error)];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    from->status = from->line ? asset_error(from->file, "line %d: %s", from->line, text)
                              : asset_error(from->file, "%s", text);
}

void scan_lacks_memory(scanner *from)
{
    if (scan_is_sound(from)) from->status = error_no_memory(from->file->report->error);
}

static bool ends_line(char c)
{
    return c == '\n' || c == '\r';
}

// Old editors end a file with Ctrl-Z.
static bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r') || c == '\x1a';
}

static void step(scanner *from)
{
    const char c = *from->at++;
    if (from->line && (c == '\n' || (c == '\r' && *from->at != '\n'))) from->line++;
}

static void pass_line_end(scanner *from)
{
    if (from->end - from->at > 1 && from->at[0] == '\r' && from->at[1] == '\n') from->at++;
    if (from->at < from->end) step(from);
}

bool scan_has_word(scanner *from)
{
    while (scan_is_sound(from) && from->at < from->end) {
        const char c = *from->at;
        if (from->is_by_line && (ends_line(c) || c == '#')) return false;
        if (from->is_by_line && c == '\\' && ends_line(from->at[1])) { // the line goes on
            from->at++;
            pass_line_end(from);
        } else if (is_space(c)) {
            step(from);
        } else {
            return true;
        }
    }
    return false;
}

static scanned_word word_between(const char *start, const char *end)
{
    scanned_word word;
    size_t length = (size_t)(end - start);
    if (length >= sizeof word.text) length = sizeof word.text - 1;
    memcpy(word.text, start, length);
    word.text[length] = '\0';
    return word;
}

scanned_word scan_word(scanner *from)
{
    if (!scan_has_word(from)) return (scanned_word){""};
    const char *start = from->at;
    while (from->at < from->end && !is_space(*from->at) && !(from->is_by_line && *from->at == '#'))
        from->at++;
    return word_between(start, from->at);
}

bool scan_accept(scanner *from, const char *word)
{
    scanner ahead = *from;
    if (word_index(word, scan_word(&ahead).text, true) != 0) return false;
    *from = ahead;
    return true;
}

scanned_word scan_rest_of_line(scanner *from)
{
    while (from->at < from->end && is_space(*from->at) && !ends_line(*from->at)) from->at++;
    const char *start = from->at;
    while (from->at < from->end && !ends_line(*from->at)) from->at++;
    const char *end = from->at;
    while (end > start && is_space(end[-1])) end--;
    pass_line_end(from);
    return word_between(start, end);
}

bool scan_next_record(scanner *from)
{
    while (!scan_has_word(from)) {
        if (!scan_is_sound(from) || from->at == from->end) return false;
        (void)scan_rest_of_line(from);
    }
    return true;
}

static void fail_at_end(scanner *from)
{
    if (from->at < from->end && from->is_by_line)
        scan_write_error(from, "has too few numbers for %s", from->subject);
    else
        scan_write_error(from, "is truncated: it ends within %s", from->subject);
}

void scan_past(scanner *from, const char *text)
{
    const char *found = memmem(from->at, (size_t)(from->end - from->at), text, strlen(text));
    const char *stop = found ? found + strlen(text) : from->end;
    while (from->at < stop) step(from);
    if (!found) fail_at_end(from);
}

static double stored_number(scanner *from, stored_type type)
{
    from->line = 0;
    if (from->end - from->at < type.bytes) fail_at_end(from);
    if (!scan_is_sound(from)) return 0;
    uint64_t bits = 0;
    for (int i = 0; i < type.bytes; i++)
        bits = bits << 8 | (unsigned char)from->at[from->is_big_endian ? i : type.bytes - 1 - i];
    from->at += type.bytes;
    if (type.kind == STORED_UNSIGNED) return (double)bits;
    if (type.kind == STORED_SIGNED) {
        const uint64_t sign = (uint64_t)1 << (8 * type.bytes - 1) % 64;
        return (double)(int64_t)((bits ^ sign) - sign);
    }
    const union {
        uint32_t bits;
        float value;
    } single = {(uint32_t)bits};
    const union {
        uint64_t bits;
        double value;
    } full = {bits};
    return type.bytes == 4 ? single.value : full.value;
}

double scan_real(scanner *from, stored_type type)
{
    if (from->is_binary) return stored_number(from, type);
    if (!scan_has_word(from)) {
        fail_at_end(from);
        return 0;
    }
    scanned_word word = scan_word(from);
    char *end;
    double value = strtod_l(word.text, &end, from->c_locale);
    if (end > word.text && (*end == 'D' || *end == 'd')) { // Fortran's exponent
        *end = 'e';
        value = strtod_l(word.text, &end, from->c_locale);
    }
    if (*end == '\0' && end > word.text) return value;
    scan_write_error(
        from, "has \"%.40s\" where %s should have a number%s", word.text, from->subject,
        *end == ',' ? ": write decimals with a point, and spaces between numbers" : "");
    return 0;
}

int64_t scan_integer(scanner *from, stored_type type)
{
    const double value = scan_real(from, type);
    if (value == floor(value) && fabs(value) < 0x1p53) return (int64_t)value;
    scan_write_error(from, "has a fraction or a huge number where %s should have a whole number",
                     from->subject);
    return 0;
}

int scan_count(scanner *from, stored_type type)
{
    const int64_t count = scan_integer(from, type);
    if (count >= 0 && count <= from->end - from->at && count <= INT_MAX) return (int)count;
    scan_write_error(from, "is truncated or damaged: it promises %jd items in %s, in %td bytes",
                     (intmax_t)count, from->subject, from->end - from->at);
    return 0;
}
