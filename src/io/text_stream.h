// A stream that writes into memory.
#ifndef IO_TEXT_STREAM_H
#define IO_TEXT_STREAM_H

#include <stdio.h>

// As open_memstream, which drops what it has no room for and sets no error; this one sets it.
// `*bytes` is NULL until something is flushed, and is the caller's to free.
FILE *text_stream_open(char **bytes, size_t *length);

#endif
