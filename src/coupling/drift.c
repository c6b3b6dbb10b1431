#include "src/coupling/drift.h"

static void fall(const void *context, int first, int end)
{
    const drift *d = context;
    const point_set *points = d->set.points;
    const vec3 gain = d->substep * d->gravity, *velocities = (const vec3 *)points->velocities;
    vec3 *results = (vec3 *)points->results;
    for (int i = chunk_start(points, first), last = chunk_start(points, end); i < last; i++)
        results[i] = velocities[i] + gain;
}

static void move_in_fields(const void *context, int first, int end)
{
    const drift *d = context;
    const point_set *points = d->set.points;
    vec3 *results = (vec3 *)points->results;
    for (int i = chunk_start(points, first), last = chunk_start(points, end); i < last; i++) {
        const force_target target = point_target(&d->set, i);
        results[i] = forces_on_point(&d->instant->forces, &target, d->gravity);
    }
}

void points_drift(const drift *d, int threads)
{
    if (fields_act_on(d->instant, d->set.matter))
        for_chunks(d->set.points, LEAST_THREADED_POINTS, threads, move_in_fields, d);
    else
        for_chunks(d->set.points, LEAST_THREADED_FALL, threads, fall, d);
}
