// Arrays in NumPy's NPY format, version 1.0, in this machine's byte order.
#ifndef IO_NPY_H
#define IO_NPY_H

#include "src/base/arena.h"

// Every header has this length, so that it can be written after the data that it counts.
enum { NPY_HEADER_SIZE = 256, NPY_MOST_AXES = 5 };

// `type` is NumPy's code without its byte order, such as "f8".
void npy_header(char header[NPY_HEADER_SIZE], const char *type, const size_t *shape, int rank);

typedef struct {
    char *bytes; // NULL if there was no memory
    size_t size;
} npy_file;

npy_file npy_integer(arena *memory, long value);

// As fixed-width Unicode, which needs no pickle. The rank is 1, or 0 for a single text.
npy_file npy_texts(arena *memory, const char *const *texts, size_t count, int rank);

#endif
