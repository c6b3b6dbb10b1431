// From a log's columns to entries of fields, by their names or by the options' mappings.
#ifndef JOBS_IDENTIFY_COLUMNS_H
#define JOBS_IDENTIFY_COLUMNS_H

#include "src/io/log/log.h"
#include "src/jobs/identify/fit.h"

typedef struct {
    field_entry entry;
    const double *values; // by row
} series;

typedef struct {
    const char *name;        // for messages
    field_entry first;       // of the particles
    const pb_points *clouds; // by row; one that is missing has no points
    size_t count;
} cloud_track;

typedef struct {
    log_table table;
    double *times; // [s] from the first row
    series *items;
    size_t count;
    entry_map numbers; // of the items
    cloud_track *tracks;
    size_t track_count;
} recording;

// With no source the log has nothing but the rows of its tracks, which are there already.
pb_status recording_read(setting *job, const pb_log *source, recording *read);

// NULL if the entry was not recorded.
const series *recording_find(const recording *log, field_entry entry);

#endif
