// Numbers over time on a page. Each becomes a 16-bit level, and what is stored of it is how its
// change since the last moment differs from that of the number before it. In a smooth motion that
// is near zero, and deflates to a bit or two.
#ifndef JOBS_REPORT_LEVELS_H
#define JOBS_REPORT_LEVELS_H

#include <stdbool.h>
#include <stdio.h>

enum { LEVEL_SAMPLES = 8192 };

// A value is low + step * its level, which is at most `top`.
typedef struct {
    double low, step, top;
} level_scale;

typedef struct {
    const float *first;
    size_t count;                // in each moment
    size_t moment_count, stride; // the stride is from one moment to the next
} number_series;

// Widens the range to hold the series.
void series_range(number_series series, double *low, double *high);

// The largest of some samples, but for the 1% that a colour scale need not hold. It sorts them.
double usual_largest(float *samples, size_t count);

// Opens a channel's record, which the caller closes. False if there is no memory.
bool levels_write(FILE *stream, const char *name, number_series series, level_scale scale);

#endif
