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
    log_table table;
    double *times; // [s] from the first row
    series *items;
    size_t count;
} recording;

pb_status recording_read(setting *job, const pb_log *source, recording *read);

// NULL if the entry was not recorded.
const series *recording_find(const recording *log, field_entry entry);

#endif
