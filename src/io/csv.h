// Writes a trajectory as CSV: `time`, a column for each entry, and the format's version.
//
// The version is a column because pandas and spreadsheets know no comment lines. Each call names
// the stream as `path` if it fails.
#ifndef IO_CSV_H
#define IO_CSV_H

#include <stdio.h>

#include "src/io/trajectory.h"

pb_status csv_write_header(FILE *stream, const char *path, trajectory_layout layout,
                           pb_error *error);
pb_status csv_write_row(FILE *stream, const char *path, double time, const double *values,
                        size_t count, pb_error *error);

#endif
