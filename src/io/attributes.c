#include "src/io/attributes.h"

#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define SPACES " \t\r\n"

// How much of a user's text a message quotes.
enum { QUOTED = 80 };

typedef struct {
    char text[sizeof(pb_error)];
} message;

// Writes `geom "foot": `, or for an element with no name `geom in body "leg": `.
static int write_label(message *out, const xml_element *element)
{
    if (xml_is(element, OVERRIDE_TAG)) return snprintf(out->text, sizeof out->text, "override: ");
    const xml_element *owner = element;
    const char *name;
    for (;; owner = owner->parent) {
        name = xml_value(owner, xml_is(owner, "default") ? "class" : "name");
        if ((name && *name) || !owner->parent || (owner != element && xml_is(owner, "body"))) break;
    }
    if (!name || !*name)
        return snprintf(out->text, sizeof out->text, "%.*s: ", QUOTED, element->tag);
    const bool is_own = owner == element;
    return snprintf(out->text, sizeof out->text, "%.*s%s%.*s \"%.*s\": ", QUOTED, element->tag,
                    is_own ? "" : " in ", QUOTED, is_own ? "" : owner->tag, 2 * QUOTED, name);
}

static void compose(message *out, const xml_element *element, const char *format, va_list arguments)
{
    const size_t length = (size_t)write_label(out, element);
    (void)vsnprintf(out->text + length, sizeof out->text - length, format, arguments);
}

// Declares `name`, the message for the calling function's format and arguments.
#define COMPOSE(name, element, format)                \
    message name;                                     \
    do {                                              \
        va_list arguments;                            \
        va_start(arguments, format);                  \
        compose(&(name), element, format, arguments); \
        va_end(arguments);                            \
    } while (0)

static pb_status write_error(load_report *report, const xml_element *element, const message *out)
{
    const pb_status status = element_error_status(element);
    report_write_error(report, status, xml_origin(element), "%s", out->text);
    return status;
}

void element_write_error(load_report *report, const xml_element *element, const char *format, ...)
{
    COMPOSE(out, element, format);
    (void)write_error(report, element, &out);
}

pb_status element_warning(load_report *report, const xml_element *element, const char *format, ...)
{
    COMPOSE(out, element, format);
    return report_warning(report, xml_origin(element), "%s", out.text);
}

pb_status element_unsupported(load_report *report, const xml_element *element, const char *format,
                              ...)
{
    COMPOSE(out, element, format);
    return report_unsupported(report, xml_origin(element), "%s", out.text);
}

pb_status element_expect(load_report *report, const xml_element *element, const char *tags)
{
    if (word_index(tags, element->tag, false) >= 0) return PB_OK;
    suggestion nearest = {.given = element->tag};
    suggest_from_words(&nearest, tags);
    return report_error(report, xml_origin(element), "unknown element <%.*s> in <%s>%s", QUOTED,
                        element->tag, element->parent->tag, nearest.advice);
}

void attributes_fail(attributes *from, const char *format, ...)
{
    if (from->status != PB_OK) return;
    COMPOSE(out, from->element, format);
    from->status = write_error(from->report, from->element, &out);
}

// Marks the attributes of a word list as known, and gives the value of the last that was not yet.
static const char *take(attributes *from, const char *names)
{
    if (from->asked_count < QUESTION_LIMIT) from->asked[from->asked_count++] = names;
    const char *value = NULL;
    for (int i = 0; i < from->element->attribute_count && i < ATTRIBUTE_LIMIT; i++) {
        const xml_attribute *attribute = &from->element->attributes[i];
        if (from->taken >> i & 1 || word_index(names, attribute->name, false) < 0) continue;
        from->taken |= (uint64_t)1 << i;
        value = attribute->value;
    }
    return from->status == PB_OK ? value : NULL;
}

const char *read_text(attributes *from, const char *name)
{
    return take(from, name);
}

void pass_over(attributes *from, const char *names)
{
    (void)take(from, names);
}

typedef enum { ANY_NUMBER, AMOUNT, INTEGER } number_kind;

// What is wrong with the number in the first `length` characters of `word`, or NULL.
static const char *parse_number(const attributes *from, const char *word, size_t length,
                                number_kind kind, double *value)
{
    char *end;
    *value = strtod_l(word, &end, from->c_locale);
    if (end != word + length)
        return *end == ',' ? "is not a number: write decimals with a point, and spaces between "
                             "numbers"
                           : "is not a number";
    if (!isfinite(*value)) return "is not a finite number";
    if (kind == AMOUNT && *value < 0) return "is negative";
    if (kind == INTEGER && *value != floor(*value)) return "is not a whole number";
    if (kind == INTEGER && (*value < INT_MIN || *value > INT_MAX)) return "is too large";
    return NULL;
}

static int read_list(attributes *from, const char *name, number_kind kind, int least, int most,
                     double *values)
{
    const char *word = take(from, name);
    if (!word) return 0;
    int count = 0;
    for (word += strspn(word, SPACES); *word; word += strspn(word, SPACES), count++) {
        const size_t length = strcspn(word, SPACES);
        double value;
        const char *fault = parse_number(from, word, length, kind, &value);
        if (fault) {
            attributes_fail(from, "%s: \"%.*s\" %s", name, length < QUOTED ? (int)length : QUOTED,
                            word, fault);
            return 0;
        }
        if (count < most) values[count] = value;
        word += length;
    }
    const bool may_be_empty = !xml_is(from->element, OVERRIDE_TAG) || least == 0;
    if (count <= most && (count >= least || (count == 0 && may_be_empty))) return count;
    const int bound = count > most ? most : least;
    attributes_fail(from, "%s takes %s%d number%s, not %d", name,
                    least == most  ? ""
                    : count > most ? "at most "
                                   : "at least ",
                    bound, bound == 1 ? "" : "s", count);
    return 0;
}

int read_numbers(attributes *from, const char *name, int least, int most, double *values)
{
    return read_list(from, name, ANY_NUMBER, least, most, values);
}

int read_amounts(attributes *from, const char *name, int least, int most, double *values)
{
    return read_list(from, name, AMOUNT, least, most, values);
}

int read_many_numbers(attributes *from, arena *memory, const char *name, double **values)
{
    const char *written = xml_value(from->element, name);
    const int most = written ? (int)(strlen(written) / 2 + 1) : 0;
    *values = ARENA_ARRAY(memory, double, most);
    if (*values) return read_numbers(from, name, 0, most, *values);
    if (from->status == PB_OK) from->status = error_no_memory(from->report->error);
    return 0;
}

int read_integers(attributes *from, const char *name, int least, int most, int *values)
{
    enum { LONGEST = 64 };
    double numbers[LONGEST] = {0};
    const int count =
        read_list(from, name, INTEGER, least, most < LONGEST ? most : LONGEST, numbers);
    for (int i = 0; i < count; i++) values[i] = (int)numbers[i];
    return count;
}

int read_keyword(attributes *from, const char *name, const char *words, int otherwise)
{
    const char *value = take(from, name);
    if (!value) return otherwise;
    const int index = word_index(words, value, xml_is(from->element, OVERRIDE_TAG));
    if (index >= 0) return index;
    suggestion nearest = {.given = value};
    suggest_from_words(&nearest, words);
    attributes_fail(from, "%s is \"%.*s\", but must be one of: %s%s", name, QUOTED, value, words,
                    nearest.advice);
    return otherwise;
}

void read_boolean(attributes *from, const char *name, bool *value)
{
    *value = read_keyword(from, name, "false true", *value);
}

static void refuse_unknown(attributes *from)
{
    for (int i = 0; i < from->element->attribute_count; i++) {
        if (i < ATTRIBUTE_LIMIT && from->taken >> i & 1) continue;
        suggestion nearest = {.given = from->element->attributes[i].name};
        for (int k = 0; k < from->asked_count; k++) suggest_from_words(&nearest, from->asked[k]);
        attributes_fail(from, "unknown %s \"%.*s\"%s",
                        xml_is(from->element, OVERRIDE_TAG) ? "option" : "attribute", QUOTED,
                        nearest.given, nearest.advice);
        return;
    }
}

void require(attributes *from, const char *names)
{
    refuse_unknown(from); // a misspelling is the likelier cause
    while (*names) {
        char name[QUOTED];
        const size_t length = strcspn(names, " ");
        (void)snprintf(name, sizeof name, "%.*s", (int)length, names);
        const char *value = xml_value(from->element, name);
        if (!value || !value[strspn(value, SPACES)]) attributes_fail(from, "%s is missing", name);
        names += length + (names[length] == ' ');
    }
}

pb_status attributes_end(attributes *from)
{
    refuse_unknown(from);
    return from->status;
}

pb_status attributes_end_leaf(attributes *from)
{
    TRY(attributes_end(from));
    const xml_element *child = from->element->first_child;
    return child ? element_expect(from->report, child, "") : PB_OK;
}
