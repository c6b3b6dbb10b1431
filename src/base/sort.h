// Sorting, and the runs of sorted items.
#ifndef BASE_SORT_H
#define BASE_SORT_H

#include <stdint.h>

#include "src/base/arena.h"

typedef struct {
    double key;
    int index;
} sort_item;

// Stable, and fit for a step: qsort may allocate, and leaves ties in any order. False if there is
// no memory.
bool sort_by_key(sort_item *items, int count, arena *scratch);

// For qsort and bsearch.
int compare_ints(const void *first, const void *second);
int compare_doubles(const void *first, const void *second);

// Turns counts into where each one's items start, with their sum at the end. False if that does
// not fit.
static inline bool counts_to_starts(int *counts, int count)
{
    int64_t sum = 0;
    for (int i = 0; i < count; i++) {
        const int own = counts[i];
        counts[i] = (int)sum;
        sum += own;
    }
    counts[count] = (int)sum;
    return sum < INT32_MAX;
}

// Which of `count` runs has a place: the last one that starts no later.
static inline int run_of_place(const int *starts, int count, int place)
{
    int low = 0, high = count - 1;
    while (low < high) {
        const int middle = high - (high - low) / 2;
        if (starts[middle] <= place)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

#endif
