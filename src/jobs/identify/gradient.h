// The gradient of a segment's cost, by the adjoint.
#ifndef JOBS_IDENTIFY_GRADIENT_H
#define JOBS_IDENTIFY_GRADIENT_H

#include "src/jobs/identify/fit.h"
#include "src/jobs/random.h"

// Gives each worker a tape, or takes it away again.
pb_status tapes_new(setting *job);
void tapes_free(setting *job);

// By entry of the fit's `parameters`, and of this segment's start and the next one's.
typedef struct {
    double *parameters, *start, *next_start;
} segment_gradient;

// Goes back over the worker's last rollout, which was that of `motion`, and overwrites the
// gradient. With `signs`, every weighted residual is taken to be 1 or -1 at random, so that the
// gradient's mean square is the diagonal of the Gauss-Newton matrix.
pb_status segment_back(const fit *problem, worker *w, const segment *part, const attempt *motion,
                       random_stream *signs, segment_gradient gradient);

#endif
