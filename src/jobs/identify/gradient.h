// The gradient of a segment's cost, by the adjoint.
#ifndef JOBS_IDENTIFY_GRADIENT_H
#define JOBS_IDENTIFY_GRADIENT_H

#include "src/jobs/identify/fit.h"
#include "src/jobs/random.h"

// Gives each worker a tape, or takes it away again.
pb_status tapes_new(setting *job);
void tapes_free(setting *job);

// A segment's gradient has the unknowns' coordinates, and then the entries of its start and of the
// next one's.
static inline size_t gradient_length(const fit *problem)
{
    return problem->unknown_count + 2 * problem->job->states.length;
}

// Goes back over the worker's last rollout, which was that of `now` or of `next`. With `signs`,
// every weighted residual is taken to be 1 or -1 at random, so that the gradient's mean square is
// the diagonal of the Gauss-Newton matrix.
pb_status segment_back(const fit *problem, worker *w, const segment *part, bool is_next,
                       random_stream *signs, double *gradient);

#endif
