#include "src/jobs/report/record.h"

#include <math.h>
#include <string.h>

#include "src/io/decimal.h"
#include "src/io/utf8.h"

// All but plain ASCII is escaped, so a page reads the same whatever encoding it is taken to have.
static bool is_plain(uint32_t code)
{
    return code >= ' ' && code < 0x7f && !strchr("\"\\<>&", (int)code);
}

static void write_string(FILE *stream, const char *text)
{
    (void)fputc('"', stream);
    while (*text) {
        const uint32_t code = utf8_next(&text), beyond = code - 0x10000;
        if (is_plain(code))
            (void)fputc((int)code, stream);
        else if (code < 0x10000)
            (void)fprintf(stream, "\\u%04x", code);
        else
            (void)fprintf(stream, "\\u%04x\\u%04x", 0xd800 + (beyond >> 10),
                          0xdc00 + (beyond & 0x3ff));
    }
    (void)fputc('"', stream);
}

void write_html_text(FILE *stream, const char *text)
{
    while (*text) {
        const uint32_t code = utf8_next(&text);
        if (is_plain(code))
            (void)fputc((int)code, stream);
        else
            (void)fprintf(stream, "&#%u;", code < ' ' ? ' ' : code);
    }
}

// JSON has no word for infinity, but a number that overflows reads as it.
static void write_number(FILE *stream, double value)
{
    const char *infinity = value < 0 ? "-1e999" : "1e999";
    (void)fputs(isnan(value) ? "null" : isinf(value) ? infinity : decimal_from(value).text, stream);
}

static void write_key(FILE *stream, const char *key)
{
    (void)fprintf(stream, ",\"%s\":", key);
}

void record_open(FILE *stream, const char *kind)
{
    (void)fprintf(stream, "{\"kind\":\"%s\"", kind);
}

void record_close(FILE *stream)
{
    (void)fputs("}\n", stream);
}

void record_text(FILE *stream, const char *key, const char *text)
{
    if (!text) return;
    write_key(stream, key);
    write_string(stream, text);
}

void record_number(FILE *stream, const char *key, double value)
{
    if (isnan(value)) return;
    write_key(stream, key);
    write_number(stream, value);
}

void record_flag(FILE *stream, const char *key, bool value)
{
    if (value) (void)fprintf(stream, ",\"%s\":true", key);
}

void record_texts(FILE *stream, const char *key, const char *const *texts, size_t count)
{
    write_key(stream, key);
    (void)fputc('[', stream);
    for (size_t i = 0; i < count; i++) {
        if (i) (void)fputc(',', stream);
        write_string(stream, texts[i] ? texts[i] : "");
    }
    (void)fputc(']', stream);
}

void record_numbers(FILE *stream, const char *key, const double *values, size_t count)
{
    packer list = pack_open(stream, key, PACK_F32);
    for (size_t i = 0; i < count; i++) pack_add(&list, values[i]);
    pack_close(&list);
}

static const struct {
    const char *name;
    int bytes;
} pack_types[] = {{"f64", 8}, {"f32", 4}, {"i16", 2}, {"u16", 2}, {"u32", 4}, {"u08", 1}};

packer pack_open(FILE *stream, const char *key, pack_type type)
{
    write_key(stream, key);
    (void)fprintf(stream, "\"%s:", pack_types[type].name);
    return (packer){.stream = stream, .type = type};
}

static void pack_bits(packer *list, uint32_t bits, int count)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    list->bits = list->bits << count | bits;
    for (list->bit_count += count; list->bit_count >= 6; list->bit_count -= 6)
        (void)fputc_unlocked(digits[list->bits >> (list->bit_count - 6) & 63], list->stream);
}

void pack_add(packer *list, double value)
{
    const union {
        double value;
        uint64_t bits;
    } full = {value};
    const union {
        float value;
        uint32_t bits;
    } single = {(float)value};
    const uint64_t bits = list->type == PACK_F64   ? full.bits
                          : list->type == PACK_F32 ? single.bits
                                                   : (uint64_t)llrint(value);
    for (int i = 0; i < pack_types[list->type].bytes; i++) pack_bits(list, bits >> 8 * i & 255, 8);
}

void pack_close(packer *list)
{
    if (list->bit_count) pack_bits(list, 0, 6 - list->bit_count);
    (void)fputc('"', list->stream);
}
