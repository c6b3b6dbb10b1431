// The threads of a fit, each with a simulation of its own, and the caller's watcher.
#ifndef JOBS_IDENTIFY_WORKERS_H
#define JOBS_IDENTIFY_WORKERS_H

#include "src/jobs/identify/fit.h"

// Each simulation is at the scene's start, with the options' values. Free them even on a failure.
pb_status workers_new(setting *job);
void workers_free(setting *job);

// It writes its message into the worker's error, and may use the worker's arena.
typedef pb_status (*item_task)(const fit *problem, worker *w, size_t item, void *context);

// Runs `task` on each item, and then `in_order`, unless that is NULL, one item after another on the
// same worker. A failure is that of the lowest item. A request to stop leaves items undone, and is
// no failure: the next gather spreads it.
pb_status workers_run(const fit *problem, team_share items, item_task task, item_task in_order,
                      void *context);

// Whether work should be left undone. On the calling thread it asks the watcher.
bool worker_should_stop(setting *job, const worker *w);

// This rank's trials, and their segments.
team_share own_trials(const fit *problem);
team_share own_segments(const fit *problem);

// team_gather, with an item for each trial. Fails with PB_ERROR_INTERRUPTED if a rank asks to stop.
pb_status gather_trials(const fit *problem, double *items, size_t width, const size_t *offsets);

// Counts an iteration, or the start if there is no loss yet.
pb_status record_loss(fit *problem, double loss, long most_iterations);

#endif
