// Lays the logs on the scene's steps: their rows, their inputs and their segments.
#ifndef JOBS_IDENTIFY_TRIALS_H
#define JOBS_IDENTIFY_TRIALS_H

#include "src/jobs/identify/columns.h"

// Reads all logs, and gives the fitted and the held-out trials. `sim` has the scene's own inputs.
// The logs of both, in that order, serve to guess the starts.
pb_status trials_read(fit *problem, fit *held_out, pb_sim *sim, const recording **logs);

// Room for one candidate motion; check the job's arena afterwards.
attempt attempt_new(setting *job, const trial *owner);

#endif
