// Simulates a segment, and samples its channels at the times of its rows.
#ifndef JOBS_IDENTIFY_SHOOTING_H
#define JOBS_IDENTIFY_SHOOTING_H

#include "src/jobs/identify/workers.h"

// Calls from within a segment's rollout. Any may be NULL.
typedef struct {
    pb_status (*observed)(void *context); // at a step that a row needs
    pb_status (*sampled)(void *context, size_t row);
    pb_status (*stepping)(void *context);
    void *context;
} follower;

// Returns the worker's simulation to a whole state, and gives it the fit's `parameters`.
pb_status worker_restore(const fit *problem, worker *w, const double *whole);

// Writes the segment's rows and its end into `into`, from its start there. `along` may be NULL.
pb_status shoot(const fit *problem, worker *w, const segment *part, const attempt *into,
                const follower *along);

// Simulates these segments' `now`, or their `next`, with those values of the unknowns.
pb_status shoot_all(const fit *problem, team_share segments, bool is_next);

// A trial as one segment.
segment whole_trial(trial *t);

static inline double *state_at(const setting *job, double *states, size_t index)
{
    return states + index * job->states.length;
}

// Gives every rank every trial's `now`.
pb_status share_motions(const fit *problem);

#endif
