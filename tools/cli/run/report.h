// The report of `pullback run`: a replay, and plots of the observed fields. Its memory is bounded.
#ifndef CLI_RUN_REPORT_H
#define CLI_RUN_REPORT_H

#include "src/io/trajectory.h"
#include "src/jobs/report/page.h"
#include "src/jobs/report/trace.h"
#include "tools/cli/scene.h"

typedef struct {
    const char *path; // NULL if none was asked for
    scene *loaded;
    trajectory_layout layout;
    page *page;
    page_film *film;
    trace *traces; // of the plotted entries, one field after another
    size_t trace_count;
    long step;          // the last that was seen
    double start, time; // of the first and of that step [s]
} run_report;

// Close the report whether or not this fails.
pb_status run_report_open(run_report *report, scene *loaded, trajectory_layout layout,
                          pb_error *error);

// Called before the first step and after each. `row` has the observed values, or is NULL.
pb_status run_report_see(run_report *report, long step, double time, const double *row,
                         pb_error *error);

// Takes the run's status and returns the job's. A run that diverged or was interrupted is shown
// as far as it got.
pb_status run_report_close(run_report *report, pb_status status, pb_error *error);

#endif
