#include "adjoint/coupling/drift.h"

#include "adjoint/forces/forces.h"

typedef struct {
    const drift *d;
    const point_set_bar *bar;
    vec3 *gravity_sums; // one for each chunk
    double *force_sums; // `value_count` for each chunk
    size_t value_count;
} drift_pass;

static void fall_adjoint(const void *context, int first, int end)
{
    const drift_pass *pass = context;
    const point_set *points = pass->d->set.points;
    for (int chunk = first; chunk < end; chunk++) {
        vec3 sum = VEC3_ZERO;
        for (int i = chunk_start(points, chunk), last = chunk_start(points, chunk + 1); i < last;
             i++)
            sum += point_vector(pass->bar->velocities, i);
        pass->gravity_sums[chunk] = pass->d->substep * sum;
    }
}

static void move_in_fields_adjoint(const void *context, int first, int end)
{
    const drift_pass *pass = context;
    const drift *d = pass->d;
    const point_set *points = d->set.points;
    vec3 *velocities_bar = (vec3 *)pass->bar->velocities;
    for (int chunk = first; chunk < end; chunk++) {
        vec3 sum = VEC3_ZERO;
        for (int i = chunk_start(points, chunk), last = chunk_start(points, chunk + 1); i < last;
             i++) {
            const force_target target = point_target(&d->set, i);
            force_bar target_bar = {.values = pass->force_sums + (size_t)chunk * pass->value_count};
            sum += forces_on_point_adjoint(&d->instant->forces, &target, d->gravity,
                                           velocities_bar[i], &target_bar);
            velocities_bar[i] = target_bar.velocity;
            point_position_adjoint(pass->bar, i, target_bar.position);
        }
        pass->gravity_sums[chunk] = sum;
    }
}

bool points_drift_adjoint(const drift *d, int threads, arena *scratch, const point_set_bar *bar,
                          vec3 *gravity_bar, double *forces_bar)
{
    const bool has_fields = fields_act_on(d->instant, d->set.matter);
    const size_t count = (size_t)chunk_count(d->set.points);
    const size_t value_count = has_fields ? (size_t)d->instant->forces.value_count : 0;
    const drift_pass pass = {d, bar, ARENA_ARRAY(scratch, vec3, count),
                             ARENA_ZEROED(scratch, double, count *value_count), value_count};
    if (scratch->failed) return false;
    if (has_fields)
        for_chunks(d->set.points, LEAST_THREADED_POINTS, threads, move_in_fields_adjoint, &pass);
    else
        for_chunks(d->set.points, LEAST_THREADED_FALL, threads, fall_adjoint, &pass);
    for (size_t chunk = 0; chunk < count; chunk++) {
        *gravity_bar += pass.gravity_sums[chunk];
        for (size_t k = 0; k < value_count; k++)
            forces_bar[k] += pass.force_sums[chunk * value_count + k];
    }
    return true;
}
