// Streams one JSON object to standard output. A `key` is NULL inside an array.
#ifndef CLI_JSON_H
#define CLI_JSON_H

#include "pullback/model.h"

typedef struct {
    int depth;
    bool needs_comma;
} json;

// Opens the outer object, and writes the version of its format.
json json_begin(void);
void json_end(json *out);

// The bracket is '{' or '[' to open, and '}' or ']' to close.
void json_open(json *out, const char *key, char bracket);
void json_close(json *out, char bracket);

// A NULL text, and a number that is not finite, are null.
void json_text(json *out, const char *key, const char *text);
void json_number(json *out, const char *key, double value);
void json_boolean(json *out, const char *key, bool value);

// Arrays of those.
void json_numbers(json *out, const char *key, const double *numbers, size_t count);
void json_texts(json *out, const char *key, const char *const *texts, size_t count);

// A field's values, as arrays nested in its shape.
void json_values(json *out, const char *key, const pb_field_info *info, const double *values);

// The members that describe a field, into an open object.
void json_describe_field(json *out, const pb_field_info *info);

// An array of the texts that a call such as pb_model_warning gives.
void json_model_texts(json *out, const char *key, const pb_model *model,
                      const char *(*text_at)(const pb_model *, int));

#endif
