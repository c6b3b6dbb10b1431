// Typed reading of an element's attributes, and messages that name the element.
//
// A reader asks for every attribute that it knows, and then ends the element: what nobody asked
// for is an error. The first failure is kept and later calls do nothing, so only the end is
// checked. An absent attribute leaves its destination alone, which is how defaults work.
#ifndef IO_ATTRIBUTES_H
#define IO_ATTRIBUTES_H

#include <locale.h>
#include <stdint.h>

#include "src/io/names.h"

enum { ATTRIBUTE_LIMIT = 64, QUESTION_LIMIT = 80 };

typedef struct {
    load_report *report;
    locale_t c_locale;
    const xml_element *element;
    pb_status status;
    uint64_t taken;                    // a bit for each of the element's attributes
    const char *asked[QUESTION_LIMIT]; // word lists, for suggestions
    int asked_count;
} attributes;

// An element with this tag stands for a caller's override: its keywords match in any case, and
// its errors are PB_ERROR_ARGUMENT.
#define OVERRIDE_TAG "(override)"

// NULL if absent. An attribute is given out once.
const char *read_text(attributes *from, const char *name);

// Reads from `least` to `most` finite numbers and returns how many: 0 if absent or empty.
int read_numbers(attributes *from, const char *name, int least, int most, double *values);

// The same for numbers that may not be negative, and for whole numbers.
int read_amounts(attributes *from, const char *name, int least, int most, double *values);
int read_integers(attributes *from, const char *name, int least, int most, int *values);

// Any number of numbers, into a new array.
int read_many_numbers(attributes *from, arena *memory, const char *name, double **values);

static inline bool read_number(attributes *from, const char *name, double *value)
{
    return read_numbers(from, name, 1, 1, value);
}

static inline bool read_amount(attributes *from, const char *name, double *value)
{
    return read_amounts(from, name, 1, 1, value);
}

static inline bool read_integer(attributes *from, const char *name, int *value)
{
    return read_integers(from, name, 1, 1, value);
}

// The place of the attribute's value in a word list, or `otherwise`.
int read_keyword(attributes *from, const char *name, const char *words, int otherwise);
void read_boolean(attributes *from, const char *name, bool *value);

// Accepts a word list of attributes that mean nothing here.
void pass_over(attributes *from, const char *names);

// After the last read: fails unless the attributes of a word list are there, and not blank.
void require(attributes *from, const char *names);

void attributes_fail(attributes *from, const char *format, ...) PRINTF_LIKE(2);

// Gives the first failure, or fails for an unknown attribute. A leaf may not have children either.
pb_status attributes_end(attributes *from);
pb_status attributes_end_leaf(attributes *from);

// As the report's own calls, with the element's place and name in front.
void element_write_error(load_report *report, const xml_element *element, const char *format, ...)
    PRINTF_LIKE(3);
pb_status element_warning(load_report *report, const xml_element *element, const char *format, ...)
    PRINTF_LIKE(3);
pb_status element_unsupported(load_report *report, const xml_element *element, const char *format,
                              ...) PRINTF_LIKE(3);

static inline pb_status element_error_status(const xml_element *element)
{
    return xml_is(element, OVERRIDE_TAG) ? PB_ERROR_ARGUMENT : PB_ERROR_SCENE;
}

#define element_error(report, element, ...) \
    (element_write_error(report, element, __VA_ARGS__), element_error_status(element))

// The same for a file that the element names, and that cannot be read.
#define element_file_error(report, element, ...) \
    (element_write_error(report, element, __VA_ARGS__), error_blame_file((report)->error))

static inline pb_status error_blame_file(pb_error *error)
{
    if (error) error->status = PB_ERROR_FILE;
    return PB_ERROR_FILE;
}

// Fails unless the element's tag is in a word list.
pb_status element_expect(load_report *report, const xml_element *element, const char *tags);

#endif
