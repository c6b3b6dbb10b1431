// Text files of any common encoding, as UTF-8.
#ifndef IO_TEXT_H
#define IO_TEXT_H

#include "src/base/arena.h"

enum { LARGEST_FILE = 1 << 28 }; // [bytes]

typedef struct {
    char *bytes; // with a zero after the last
    size_t length;
} file_text;

// Reads a whole file, or a pipe. Returns 0, or the errno value that says why not.
int text_read_file(arena *memory, const char *path, file_text *contents);

// The same, but only the memory limits a regular file.
int text_read_large_file(arena *memory, const char *path, file_text *contents);

typedef struct {
    char text[128];
} failure_reason;

failure_reason text_failure_reason(int failure);

// Turns an XML document into UTF-8 with no byte order mark. The bytes count for more than the
// declaration, which editors leave stale: UTF-16 and UTF-8 are known by sight, anything else is
// what it declares, or Latin-1. Returns 0, ENOMEM, or EILSEQ for bytes that are not text.
int text_decode_xml(arena *memory, file_text *contents);

#endif
