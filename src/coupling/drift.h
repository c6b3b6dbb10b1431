// What every point feels wherever it is: gravity.
#ifndef COUPLING_DRIFT_H
#define COUPLING_DRIFT_H

#include "src/base/exchange.h"
#include "src/math/vec3.h"

// Sums over points go chunk by chunk, so that no thread count changes their order. Fewer points
// than LEAST_THREADED_POINTS take less time than starting threads does.
enum { CHUNK_POINTS = 256, LEAST_THREADED_POINTS = 16384 };

static inline int chunk_count(const point_set *points)
{
    return (points->count + CHUNK_POINTS - 1) / CHUNK_POINTS;
}

static inline int chunk_end(const point_set *points, int chunk)
{
    const int end = (chunk + 1) * CHUNK_POINTS;
    return end < points->count ? end : points->count;
}

// results = velocities + h gravity
void points_drift(const point_set *points, vec3 gravity, double substep, int threads);

#endif
