// A replay of motions in 3D, as one HTML page that needs no network.
#ifndef PULLBACK_REPORT_H
#define PULLBACK_REPORT_H

#include "pullback/job.h"
#include "pullback/rollout.h"

PB_BEGIN

typedef struct {
    size_t size;
    const char *name; // such as "before"; may be NULL
    size_t row_count;
    const double *times; // of the rows [s], rising; or NULL, and row k is at start + k interval
    double start;        // [s]
    double interval;     // [s]; 0 is the model's timestep

    // A field as (row_count, *shape), or once for all rows; an input may lack the last row. The
    // rest is the file's. Rows with a value that is not finite are left out.
    const pb_values *values;
    size_t value_count;
} pb_motion;

PB_END

#endif
