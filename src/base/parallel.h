// Loops whose turns are independent, shared among threads.
#ifndef BASE_PARALLEL_H
#define BASE_PARALLEL_H

#include <stddef.h>

// Does the turns from `first` up to `end`. What it writes must not depend on how they were split.
typedef void parallel_work(const void *context, int first, int end);

// Threads take runs of neighbouring turns, so that they seldom write to one cache line.
void parallel_for(int threads, int count, parallel_work *work, const void *context);

// As numbers_copy. Threads share an array that is long enough.
void parallel_copy(int threads, double *to, const double *from, size_t count);

#endif
