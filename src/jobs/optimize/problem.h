// A task in the terms of its scene.
//
// A rollout is a table with a row for each of the times 0 to `steps`, and a column for each entry
// of the fields that the task mentions. It is given its start and parameters in row 0 and its
// inputs in every row, and fills in the rest. A point holds the variables' knots, one variable
// after another, each as (knots, entries).
#ifndef JOBS_OPTIMIZE_PROBLEM_H
#define JOBS_OPTIMIZE_PROBLEM_H

#include <stdint.h>

#include "src/jobs/optimize/series.h"
#include "src/jobs/optimize/spline.h"

// A field in the table.
typedef struct {
    pb_field field;
    const pb_field_info *info;
    size_t column; // its first
    bool is_given, is_varied;
    bool *is_read; // by row: whether the loss needs it there
} channel;

typedef struct {
    entry_list entries;
    size_t *columns;
    pb_role role;
    spline curve; // with one knot, but for inputs
    size_t first; // in a point
} variable;

enum { MOST_DERIVATIVE = 2 };

typedef struct {
    const char *name;
    entry_list entries;
    size_t *columns, *references; // no references unless the cost is relative
    bool *starts_turn;            // by entry: it and the next three are a quaternion
    double *weights, *lower, *upper;
    double huber;
    size_t derivative;
    double *row_weights;
    double *targets;      // by row and entry
    size_t target_stride; // 0 where all rows have the same
} cost;

typedef struct {
    const pb_model *model;
    const char *keyframe;
    size_t steps;
    double timestep; // [s]

    channel *channels;
    size_t channel_count, width;
    channel **channel_of; // by field; NULL if it is not in the table
    double *base;         // the table with the scene's values and the settings

    variable *variables;
    size_t variable_count;
    size_t size; // of a point
    double *guess, *lower, *upper, *scales;

    cost *costs;
    size_t cost_count;

    const char **notices; // about the files that were read
    size_t notice_count;
} problem;

#define EACH_CHANNEL(c, p) \
    for (const channel *(c) = (p)->channels; (c) < (p)->channels + (p)->channel_count; (c)++)

// ---- problem.c

pb_status problem_build(arena *memory, const pb_model *model, const task_description *task,
                        problem *p, pb_error *error);

// Of its values, bounds, weights and targets, by which ranks know that they have the same task.
uint32_t problem_checksum(const problem *p);

// The entries of a text that problem_build has seen, and their columns.
pb_status problem_select(arena *memory, const problem *p, const char *names, entry_list *entries,
                         size_t **columns, pb_error *error);

static inline size_t problem_cells(const problem *p)
{
    return (p->steps + 1) * p->width;
}

// Writes a series into some entries' columns of the base.
pb_status problem_set(arena *memory, problem *p, entry_list entries, const size_t *columns,
                      const series *values, pb_error *error);

// Values for some entries, which may change in time if they are inputs.
pb_status problem_series(arena *memory, const problem *p, const char *name, pb_numbers given,
                         entry_list entries, series *made, pb_error *error);

// As series_from_file, and keeps its notice.
pb_status problem_read(arena *memory, problem *p, const char *path, const char *columns,
                       entry_list entries, series *made, pb_error *error);

// ---- variables.c

pb_status variables_build(arena *memory, const task_description *task, problem *p, pb_error *error);

// Takes the guess from the base wherever that no longer is what the guess gave.
pb_status variables_refit(arena *memory, problem *p, pb_error *error);

void variables_write(const problem *p, const double *point, row_span rows, double *table);

// The transpose of that, over all rows.
void variables_gradient(const problem *p, const double *table_bar, double *gradient);

// ---- costs.c

pb_status costs_build(arena *memory, const task_description *task, problem *p, pb_error *error);

#endif
