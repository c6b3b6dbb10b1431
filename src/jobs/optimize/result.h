// A finished search, as the caller gets it and as files.
#ifndef JOBS_OPTIMIZE_RESULT_H
#define JOBS_OPTIMIZE_RESULT_H

#include "src/jobs/optimize/search.h"

typedef struct {
    pb_optimize_result shown; // first, so that its address is the outcome's
    arena memory;
    pb_model *loaded; // NULL if the model is the caller's

    // These live only as long as the search. There is no table before if the guess diverged.
    const double *table, *table_before;
} outcome;

// ---- result.c

// Rolls out the guess and the best point once more, and reads every field at every row.
pb_status result_fill(search *s, const task_description *task, outcome *made, pb_error *error);

// ---- output.c

pb_status output_check_path(const char *path, pb_error *error);
pb_status output_write(const problem *p, const double *table, const char *path, pb_error *error);

// ---- report.c

pb_status optimize_report(search *s, const outcome *found, pb_error *error);

#endif
