// One rollout of a point, its loss and its gradient, on a thread's own simulation.
#ifndef JOBS_OPTIMIZE_TRIAL_H
#define JOBS_OPTIMIZE_TRIAL_H

#include "src/jobs/optimize/problem.h"

typedef struct search search;

// What a rollout leaves behind.
typedef struct {
    double *table;
    double *table_bar; // the loss's derivative in it, or NULL
    double *states;    // the whole state at each row, or NULL
} course;

typedef struct {
    size_t index;
    pb_sim *sim;
    pb_tape *tape; // NULL where no gradients are taken
    course run;
    double *scratch; // for one row, or a state
    pb_error error;
} worker;

typedef struct {
    worker *workers;
    size_t count;
    arena memory;
} crew;

// Close the crew whether or not this fails.
pb_status crew_open(crew *group, const search *s, const pb_model *model, pb_error *error);
void crew_close(crew *group);

// Does the items on as many threads as there are workers, each thread with a worker of its own.
typedef void (*crew_task)(void *context, worker *hand, size_t item);
void crew_for_each(search *s, worker *workers, size_t worker_count, size_t count, crew_task task,
                   void *context);

// False if there is no memory.
bool course_make(course *run, arena *memory, const search *s);

// These work on the worker's course, and fail into its error. trial_advance goes through the
// step that starts at a row, or at the last row only reads its outputs.
pb_status trial_begin(const problem *p, worker *hand);
pb_status trial_set_inputs(const problem *p, worker *hand, const double *row);
pb_status trial_advance(search *s, worker *hand, size_t row);
pb_status trial_run(search *s, worker *hand, const double *point);

// Goes back from the course's `table_bar`.
pb_status trial_gradient(search *s, worker *hand, double *gradient);

// Adds the caller's loss, and makes its derivative the course's `table_bar`. For the calling
// thread.
pb_status trial_callers_loss(search *s, const course *run, double *loss, pb_error *error);

// Copies a table into one array for each field, at `steps + 1` times the field's column.
void table_split(const problem *p, const double *table, double *split);

#endif
