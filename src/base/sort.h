// A stable sort for use within a step: qsort may allocate, and leaves ties in any order.
#ifndef BASE_SORT_H
#define BASE_SORT_H

#include "src/base/arena.h"

typedef struct {
    double key;
    int index;
} sort_item;

// Returns false if there is no memory.
bool sort_by_key(sort_item *items, int count, arena *scratch);

// For qsort and bsearch.
int compare_ints(const void *first, const void *second);
int compare_doubles(const void *first, const void *second);

#endif
