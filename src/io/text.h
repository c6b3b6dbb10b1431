// Text files of any common encoding, as UTF-8.
#ifndef IO_TEXT_H
#define IO_TEXT_H

#include "src/base/arena.h"

typedef struct {
    char *bytes; // with a zero after the last
    size_t length;
} file_text;

// Reads a whole file, or a pipe. Returns 0, or the errno value that says why not.
int text_read_file(arena *memory, const char *path, file_text *contents);

// Turns an XML document into UTF-8 with no byte order mark. The bytes count for more than the
// declaration, which editors leave stale: UTF-16 and UTF-8 are known by sight, anything else is
// what it declares, or Latin-1. Returns 0, ENOMEM, or EILSEQ for bytes that are not text.
int text_decode_xml(arena *memory, file_text *contents);

#endif
