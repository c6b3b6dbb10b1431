// What the long jobs, pb_optimize and pb_identify, share.
#ifndef PULLBACK_JOB_H
#define PULLBACK_JOB_H

#include "pullback/common.h"

PB_BEGIN

// The library owns this struct, which may grow.
typedef struct {
    long iteration;
    double loss;         // the best so far; NaN before the first
    double done;         // the fraction of the job, if it runs to its cap on iterations
    double seconds_left; // by that fraction; NaN until it is known
} pb_progress;

// Called often, on the calling thread. True ends the job, which then succeeds with the best result
// so far and marks it as interrupted.
typedef bool (*pb_watcher)(void *context, const pb_progress *progress);

// Processes that share one job, as under MPI. Each makes the same call with the same arguments, and
// gets the result, or the error, that one process alone would.
typedef struct {
    size_t size;
    int rank, count; // of this process from 0, and of all

    // Called by all at once, on the calling thread, as MPI_Allgatherv is in place: `data` has room
    // for `bytes[r]` of each rank r in turn, holds this rank's, and gets the others'. False fails
    // the job.
    bool (*gather)(void *context, void *data, const size_t *bytes);
    void *context;
} pb_team;

PB_END

#endif
