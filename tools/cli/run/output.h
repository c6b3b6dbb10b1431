// Where the rows of `pullback run` go: CSV or JSON on standard output, a CSV or NPZ file, or a
// VTK series; and the surfaces of its liquids.
#ifndef CLI_RUN_OUTPUT_H
#define CLI_RUN_OUTPUT_H

#include "src/jobs/trajectory_file.h"
#include "tools/cli/json.h"
#include "tools/cli/scene.h"

typedef struct {
    pb_sim *sim;
    trajectory_layout layout;
    size_t width; // the values in a row
    long row_count;
    const char *path;    // NULL for standard output
    const char *report;  // its path, or NULL
    const char *surface; // the same
    bool wants_json;
    json document;
    trajectory_file file;
    pb_vtk *surfaces;
} run_output;

static inline bool run_output_prints_rows(const run_output *output)
{
    return !output->path && !output->report && !output->surface;
}

// After a success, close the output.
pb_status run_output_open(run_output *output, const scene *loaded, trajectory_layout layout,
                          pb_error *error);
pb_status run_output_write(run_output *output, double time, const double *values, pb_error *error);

// Takes the run's status and returns the job's. A file is kept only if all went well, and a
// series also as far as a run got that diverged or was interrupted.
pb_status run_output_close(run_output *output, pb_status status, pb_error *error);

#endif
