// Iterative LQR with bounds on the inputs (Tassa, Mansard and Todorov), over a spline's knots.
#ifndef JOBS_OPTIMIZE_ILQR_H
#define JOBS_OPTIMIZE_ILQR_H

#include "src/jobs/optimize/search.h"

typedef struct ilqr ilqr;

// Fails for a task that the method cannot take.
pb_status ilqr_check(const problem *p, const task_description *task, pb_error *error);

// In the search's arena, whose `failed` tells of a lack of memory.
ilqr *ilqr_new(search *s);

// One stage of the search.
pb_status ilqr_run(ilqr *method, crew *workers, pb_error *error);

#endif
