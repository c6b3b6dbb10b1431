// What the long jobs share: pb_gradcheck, pb_optimize and pb_identify.
#ifndef PULLBACK_JOB_H
#define PULLBACK_JOB_H

#include "pullback/common.h"

PB_BEGIN

// A job refuses those that it does not have.
typedef enum {
    PB_METHOD_DEFAULT = 0,
    PB_METHOD_LBFGS = 1,
    PB_METHOD_ADAM = 2, // pb_optimize alone
    PB_METHOD_ILQR = 3, // pb_optimize alone
    PB_METHOD_LM = 4    // Levenberg-Marquardt; pb_identify alone
} pb_method;

typedef enum {
    PB_ENDING_CONVERGED = 0,
    PB_ENDING_STALLED = 1, // no step helps, though the gradient is not zero; pb_identify alone
    PB_ENDING_CAPPED = 2,  // by `iterations`
    PB_ENDING_INTERRUPTED = 3
} pb_ending;

// The library owns this struct, which may grow.
typedef struct {
    long iteration;
    double loss;         // the best so far; NaN before the first
    double done;         // the fraction of the job, if it runs to its cap on iterations
    double seconds_left; // by that fraction; NaN until it is known
} pb_progress;

// Called often, on the calling thread. True ends the job. A search then succeeds with the best
// result so far, and PB_ENDING_INTERRUPTED.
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
