#include "tools/cli/json.h"

#include <math.h>
#include <stdio.h>

#include "src/io/decimal.h"
#include "src/io/trajectory.h"
#include "src/io/utf8.h"
#include "tools/cli/scene.h"

enum { JSON_FORMAT = 1, DEEPEST_LINE = 2 };

static void print_string(const char *text)
{
    putchar('"');
    while (*text) {
        const char *start = text;
        const uint32_t code = utf8_next(&text);
        if (code == '"' || code == '\\')
            printf("\\%c", (char)code);
        else if (code < ' ' || code == UTF8_REPLACEMENT)
            printf("\\u%04x", (unsigned)code);
        else
            printf("%.*s", (int)(text - start), start);
    }
    putchar('"');
}

// The outer members and their items get a line each.
static void start_item(json *out, const char *key)
{
    if (out->needs_comma) putchar(',');
    if (out->depth <= DEEPEST_LINE)
        printf("\n%*s", 2 * out->depth, "");
    else if (out->needs_comma)
        putchar(' ');
    out->needs_comma = true;
    if (!key) return;
    print_string(key);
    printf(": ");
}

json json_begin(void)
{
    json out = {.depth = 1};
    putchar('{');
    json_number(&out, FORMAT_KEY, JSON_FORMAT);
    return out;
}

void json_end(json *out)
{
    json_close(out, '}');
    putchar('\n');
}

void json_open(json *out, const char *key, char bracket)
{
    start_item(out, key);
    putchar(bracket);
    out->depth++;
    out->needs_comma = false;
}

void json_close(json *out, char bracket)
{
    if (out->depth-- <= DEEPEST_LINE && out->needs_comma) printf("\n%*s", 2 * out->depth, "");
    putchar(bracket);
    out->needs_comma = true;
}

static void print_word(json *out, const char *key, const char *word)
{
    start_item(out, key);
    (void)fputs(word, stdout);
}

void json_text(json *out, const char *key, const char *text)
{
    print_word(out, key, text ? "" : "null");
    if (text) print_string(text);
}

void json_number(json *out, const char *key, double value)
{
    print_word(out, key, isfinite(value) ? decimal_from(value).text : "null");
}

void json_boolean(json *out, const char *key, bool value)
{
    print_word(out, key, value ? "true" : "false");
}

static void print_array(json *out, const char *key, const size_t *shape, int rank,
                        const double **next)
{
    if (rank == 0) {
        json_number(out, key, *(*next)++);
        return;
    }
    json_open(out, key, '[');
    for (size_t i = 0; i < shape[0]; i++) print_array(out, NULL, shape + 1, rank - 1, next);
    json_close(out, ']');
}

void json_values(json *out, const char *key, const pb_field_info *info, const double *values)
{
    print_array(out, key, info->shape, info->rank, &values);
}

void json_describe_field(json *out, const pb_field_info *info)
{
    json_text(out, "name", info->name);
    json_text(out, "role", role_name(info->role));
    json_open(out, "shape", '[');
    for (int axis = 0; axis < info->rank; axis++) json_number(out, NULL, (double)info->shape[axis]);
    json_close(out, ']');
    json_text(out, "unit", info->unit);
    json_open(out, "bounds", '[');
    json_number(out, NULL, info->lower);
    json_number(out, NULL, info->upper);
    json_close(out, ']');
    if (field_is_bulk(info))
        json_text(out, "labels", NULL);
    else
        json_texts(out, "labels", info->labels, info->rank > 0 ? info->shape[0] : 0);
}

void json_model_texts(json *out, const char *key, const pb_model *model,
                      const char *(*text_at)(const pb_model *, int))
{
    json_open(out, key, '[');
    for (int i = 0; text_at(model, i); i++) json_text(out, NULL, text_at(model, i));
    json_close(out, ']');
}

void json_numbers(json *out, const char *key, const double *numbers, size_t count)
{
    json_open(out, key, '[');
    for (size_t i = 0; i < count; i++) json_number(out, NULL, numbers[i]);
    json_close(out, ']');
}

void json_texts(json *out, const char *key, const char *const *texts, size_t count)
{
    json_open(out, key, '[');
    for (size_t i = 0; i < count; i++) json_text(out, NULL, texts[i]);
    json_close(out, ']');
}
