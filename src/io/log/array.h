// An array in NumPy's NPY format, of any version.
#ifndef IO_LOG_ARRAY_H
#define IO_LOG_ARRAY_H

#include <stdint.h>

#include "src/io/text.h"

enum { MOST_ARRAY_AXES = 8 };

typedef struct {
    char kind; // NumPy's letter, such as 'f', 'i' or 'U'; 'V' for records
    size_t item_size;
    bool is_swapped, is_fortran;
    double seconds; // the unit of a datetime64 or timedelta64
    int rank;
    size_t shape[MOST_ARRAY_AXES], count;
    const char *items;
} npy_array;

bool array_has_magic(file_text bytes);

// NULL, or what is wrong with the bytes.
const char *array_parse(file_text bytes, npy_array *array);

// NULL, or why the items are not real numbers.
const char *array_refusal(const npy_array *array);

// Items are counted as they are stored.
double array_number(const npy_array *array, size_t item);

// False unless the item is an integer, or a time, within 2^63 of zero.
bool array_integer(const npy_array *array, size_t item, int64_t *value);

// An item of an array of kind 'U' or 'S', as UTF-8. NULL if there is no memory.
char *array_text(arena *memory, const npy_array *array, size_t item);

#endif
