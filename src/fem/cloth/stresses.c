#include "src/fem/cloth/stresses.h"

void membrane_pulls(const cloth_instance *cloth, const vec3 *positions, int slot,
                    cloth_batch *batch, patch *pulls)
{
    cloth_respond_once(cloth, &(element_state){.positions = positions}, slot, batch);
    *pulls = (patch){0};
    membrane_pull(along_edges(&cloth->membranes[slot / LANES], batch->membrane.stress), &batch->now,
                  pulls);
}

static mat3 outer_sum(const vec3 a[2], const vec3 b[2])
{
    return mat3_add(mat3_outer(a[0], b[0]), mat3_outer(a[1], b[1]));
}

triangle_stresses triangle_stresses_of(const cloth_instance *cloth, const vec3 *positions, int slot,
                                       const patch *pulls)
{
    const int *corners = cloth->layout->order.corners + (size_t)cloth->layout->size * (size_t)slot;
    triangle_stresses t;
    for (int k = 0; k < 2; k++) {
        t.pulls[k] = triple_lane(&pulls->at[k + 1], slot % LANES) / cloth->volumes[slot];
        t.edges[k] = positions[corners[k + 1]] - positions[corners[0]];
        t.rest_edges[k] = cloth->rest[corners[k + 1]] - cloth->rest[corners[0]];
    }
    t.cross = vec3_cross(t.edges[0], t.edges[1]);
    t.rest_cross = vec3_cross(t.rest_edges[0], t.rest_edges[1]);
    const double ratio = vec3_norm(t.cross) / vec3_norm(t.rest_cross);
    t.shrinkage = ratio > LEAST_AREA ? 1 / ratio : 0;
    t.of[STRESS_PIOLA] = outer_sum(t.rest_edges, t.pulls);
    t.of[STRESS_KIRCHHOFF] = outer_sum(t.edges, t.pulls);
    const mat3 cauchy = t.of[STRESS_CAUCHY] = mat3_scale(t.shrinkage, t.of[STRESS_KIRCHHOFF]);
    t.deviator =
        mat3_scale_add(-(cauchy.x[0] + cauchy.y[1] + cauchy.z[2]) / 3, MAT3_IDENTITY, cauchy);
    t.von_mises = sqrt(1.5 * mat3_inner(t.deviator, t.deviator));
    return t;
}

typedef struct {
    const cloth_instance *cloth;
    const vec3 *positions;
    const element_stresses *results;
} stress_job;

static void store_stresses(const triangle_stresses *t, size_t element,
                           const element_stresses *results)
{
    for (int measure = 0; measure < STRESS_VON_MISES; measure++) {
        if (!results->of[measure]) continue;
        double *rows = results->of[measure] + 9 * element;
        vec3_store(rows, t->of[measure].x);
        vec3_store(rows + 3, t->of[measure].y);
        vec3_store(rows + 6, t->of[measure].z);
    }
    if (results->of[STRESS_VON_MISES]) results->of[STRESS_VON_MISES][element] = t->von_mises;
}

static double measure_chunk(const void *context, int chunk, int first, int end)
{
    const stress_job *job = context;
    const cloth_layout *layout = job->cloth->layout;
    (void)chunk;
    for (int start = first; start < end; start += LANES) {
        cloth_batch batch;
        patch pulls;
        membrane_pulls(job->cloth, job->positions, start, &batch, &pulls);
        for (int slot = start; slot < start + cloth_lanes(layout, start); slot++) {
            const triangle_stresses t =
                triangle_stresses_of(job->cloth, job->positions, slot, &pulls);
            store_stresses(&t, (size_t)layout->order.cliques[slot], job->results);
        }
    }
    return 0;
}

void cloth_stresses(const void *instance, const element_state *state,
                    const element_stresses *results)
{
    const cloth_instance *cloth = instance;
    const stress_job job = {cloth, state->positions, results};
    cell_order_visit(&cloth->layout->order, state->threads, measure_chunk, &job);
}
