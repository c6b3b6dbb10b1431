// Fixed runs of points. Sums go chunk by chunk, so that no thread count changes their order.
#ifndef COUPLING_CHUNKS_H
#define COUPLING_CHUNKS_H

#include "src/base/exchange.h"
#include "src/base/parallel.h"
#include "src/math/vec3.h"

enum { CHUNK_POINTS = 64 };

// Fewer points take less time than starting threads does: under gravity alone, and with fields or
// obstacles.
enum { LEAST_THREADED_FALL = 32768, LEAST_THREADED_POINTS = 2048 };

static inline int chunk_count(const point_set *points)
{
    return (points->count + CHUNK_POINTS - 1) / CHUNK_POINTS;
}

// The first point of a chunk, or the count after the last.
static inline int chunk_start(const point_set *points, int chunk)
{
    return chunk < chunk_count(points) ? chunk * CHUNK_POINTS : points->count;
}

static inline void for_chunks(const point_set *points, int least_threaded, int threads,
                              parallel_work *work, const void *context)
{
    parallel_for(points->count < least_threaded ? 1 : threads, chunk_count(points), work, context);
}

static inline vec3 point_vector(const double *vectors, int point)
{
    return ((const vec3 *)vectors)[point];
}

// [m]
static inline double point_margin(const point_set *points, int point)
{
    return points->margins ? points->margins[point] : 0;
}

#endif
