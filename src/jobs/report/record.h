// A page's data is a list of records: flat JSON objects, one to a line, each with a "kind".
// No byte of a record means anything to an HTML parser.
#ifndef JOBS_REPORT_RECORD_H
#define JOBS_REPORT_RECORD_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

void record_open(FILE *stream, const char *kind);
void record_close(FILE *stream);

// These leave out a member that is NULL, NaN or false.
void record_text(FILE *stream, const char *key, const char *text);
void record_number(FILE *stream, const char *key, double value);
void record_flag(FILE *stream, const char *key, bool value);

void record_texts(FILE *stream, const char *key, const char *const *texts, size_t count);

// A short list, in single precision.
void record_numbers(FILE *stream, const char *key, const double *values, size_t count);

// A long list is packed: its type's name, a colon, and its little-endian bytes in Base64.
typedef enum { PACK_F64, PACK_F32, PACK_I16, PACK_U16, PACK_U32, PACK_BYTES } pack_type;

typedef struct {
    FILE *stream;
    pack_type type;
    uint32_t bits;
    int bit_count;
} packer;

packer pack_open(FILE *stream, const char *key, pack_type type);
void pack_add(packer *list, double value); // within the range of an integer type
void pack_close(packer *list);

// Text as the content of an HTML element.
void write_html_text(FILE *stream, const char *text);

#endif
