// A simulation's rows on their way to a CSV or NPZ file, or a VTK series. Memory does not grow.
#ifndef JOBS_TRAJECTORY_FILE_H
#define JOBS_TRAJECTORY_FILE_H

#include "pullback/report.h"
#include "src/io/npz.h"

typedef enum { OUTPUT_CSV, OUTPUT_NPZ, OUTPUT_VTK, OUTPUT_UNKNOWN } output_format;

// By the extension. A NULL path is standard output.
output_format output_format_of(const char *path);

// It stays at its address while it is open.
typedef struct {
    pb_sim *sim;
    size_t width; // the values in a row
    staged_file file;
    npz_writer *npz;
    pb_vtk *vtk;
} trajectory_file;

// The layout must outlive the file. After a success, end with one of the last two calls.
pb_status trajectory_file_open(trajectory_file *out, pb_sim *sim, const char *path,
                               trajectory_layout layout, pb_error *error);

// The values are the simulation's present ones.
pb_status trajectory_file_write(trajectory_file *out, double time, const double *values,
                                pb_error *error);

// `interrupted` may be NULL.
pb_status trajectory_file_commit(trajectory_file *out, bool (*interrupted)(void *context),
                                 pb_error *error);
void trajectory_file_discard(trajectory_file *out);

// Whether a simulation's time, which is a running sum, is a whole number of steps but for that
// sum's round-off.
bool time_is_on_step(const pb_model *model, double time);

#endif
