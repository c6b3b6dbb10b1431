// Kernels take particles in *groups* of LANES, and groups in *batches*. Each stage runs over a
// whole batch, so that the processor has independent work while it waits.
#ifndef MPM_GROUPS_H
#define MPM_GROUPS_H

#include "src/math/svd.h"

enum { BATCH = SVD_BATCH, BATCH_LANES = BATCH * LANES };

// Of so many particles, those in the first batch.
static inline int batch_share(int remaining)
{
    return remaining < BATCH_LANES ? remaining : BATCH_LANES;
}

static inline int groups_of(int particle_count)
{
    return (particle_count + LANES - 1) / LANES;
}

// The number of a batch's particle p.
INLINED real batch_lane(const lanes values[BATCH], int p)
{
    return ((const real *)values)[p];
}

#endif
