// A series of points in bounded memory. Once it is full, each run of points is kept as its lowest
// and its highest, so a plot of it has the outline of the whole series.
#ifndef JOBS_REPORT_TRACE_H
#define JOBS_REPORT_TRACE_H

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    double x, y;
} trace_point;

// Start with `(trace){.limit = n}`, where n is a power of two from 8 on.
typedef struct {
    size_t limit;
    trace_point *points;
    size_t count, capacity;
    size_t run_length, pending; // the points that make a pair, once thinned; those of this run
    trace_point pair[2];        // the extremes of this run, in their order
    trace_point first, last;
} trace;

// These return false if there is no memory. A y that is not finite is a gap.
bool trace_add(trace *series, trace_point point);

// After the last point, and once: completes `points`, which then have the first and the last too.
bool trace_finish(trace *series);

// Halves a finished trace until it has about `limit` points at most.
void trace_thin(trace *series, size_t limit);

void trace_write(const trace *series, FILE *stream);
void trace_free(trace *series);

#endif
