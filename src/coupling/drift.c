#include "src/coupling/drift.h"

#include "src/base/threads.h"

static void drift_chunk(const point_set *points, vec3 gain, int chunk)
{
    const vec3 *velocities = (const vec3 *)points->velocities;
    vec3 *results = (vec3 *)points->results;
    for (int i = chunk * CHUNK_POINTS, end = chunk_end(points, chunk); i < end; i++)
        results[i] = velocities[i] + gain;
}

void points_drift(const point_set *points, vec3 gravity, double substep, int threads)
{
    const int count = chunk_count(points);
    if (threads == 1 || points->count < LEAST_THREADED_POINTS) {
        for (int chunk = 0; chunk < count; chunk++) drift_chunk(points, substep * gravity, chunk);
        return;
    }
#pragma omp parallel for schedule(static) num_threads(threads_allowed(threads))
    for (int chunk = 0; chunk < count; chunk++) drift_chunk(points, substep * gravity, chunk);
}
