#include "src/fem/cloth/stresses.h"

#include "adjoint/fem/cloth/cloth.h"
#include "adjoint/math/vec3.h"

typedef struct {
    const cloth_pass *pass;
    const vec3 *positions;
    const element_stresses *results_bar;
    vec3 *positions_bar;
} stress_job;

static mat3 load_cotangent(const double *tensors, size_t element)
{
    if (!tensors) return (mat3){0};
    const double *rows = tensors + 9 * element;
    return (mat3){vec3_load(rows), vec3_load(rows + 3), vec3_load(rows + 6)};
}

// Adds to the edges' cotangents those that come of the logarithm of their cross product's length,
// and then adds them to the corners'.
static void edges_adjoint(const vec3 edges[2], vec3 cross, double log_bar, vec3 edges_bar[2],
                          const int *corners, vec3 *vertices_bar)
{
    if (!vertices_bar) return;
    if (log_bar != 0)
        vec3_cross_adjoint(edges[0], edges[1], log_bar / vec3_dot(cross, cross) * cross,
                           &edges_bar[0], &edges_bar[1]);
    vertices_bar[corners[0]] -= edges_bar[0] + edges_bar[1];
    for (int k = 0; k < 2; k++) vertices_bar[corners[k + 1]] += edges_bar[k];
}

static void triangle_stresses_adjoint(const stress_job *job, int slot, const patch *pulls,
                                      patch *pulls_bar)
{
    const cloth_instance *cloth = job->pass->cloth;
    const int *corners = cloth->layout->order.corners + (size_t)cloth->layout->size * (size_t)slot;
    const size_t element = (size_t)cloth->layout->order.cliques[slot];
    const triangle_stresses t = triangle_stresses_of(cloth, job->positions, slot, pulls);
    double *const *of = job->results_bar->of;

    mat3 cauchy_bar = load_cotangent(of[STRESS_CAUCHY], element);
    if (of[STRESS_VON_MISES] && t.von_mises > 0)
        cauchy_bar = mat3_scale_add(1.5 * of[STRESS_VON_MISES][element] / t.von_mises, t.deviator,
                                    cauchy_bar);
    const double log_shrinkage_bar = mat3_inner(cauchy_bar, t.of[STRESS_CAUCHY]);
    const mat3 kirchhoff_bar =
        mat3_scale_add(t.shrinkage, cauchy_bar, load_cotangent(of[STRESS_KIRCHHOFF], element));
    const mat3 piola_bar = load_cotangent(of[STRESS_PIOLA], element);
    vec3 edges_bar[2], rest_edges_bar[2];
    for (int k = 0; k < 2; k++) {
        edges_bar[k] = mat3_apply(kirchhoff_bar, t.pulls[k]);
        rest_edges_bar[k] = mat3_apply(piola_bar, t.pulls[k]);
        const vec3 pull_bar = (mat3_apply_transposed(kirchhoff_bar, t.edges[k]) +
                               mat3_apply_transposed(piola_bar, t.rest_edges[k])) /
                              cloth->volumes[slot];
        job->pass->volumes[slot] -= vec3_dot(pull_bar, t.pulls[k]);
        triple_set_lane(&pulls_bar->at[k + 1], slot % LANES, pull_bar);
    }
    edges_adjoint(t.edges, t.cross, -log_shrinkage_bar, edges_bar, corners, job->positions_bar);
    edges_adjoint(t.rest_edges, t.rest_cross, log_shrinkage_bar, rest_edges_bar, corners,
                  job->pass->rest);
}

static double reverse_chunk(const void *context, int chunk, int first, int end)
{
    const stress_job *job = context;
    const cloth_instance *cloth = job->pass->cloth;
    (void)chunk;
    for (int start = first; start < end; start += LANES) {
        cloth_batch batch;
        patch pulls, pulls_bar = {0}, x_bar = {0};
        membrane_pulls(cloth, job->positions, start, &batch, &pulls);
        for (int slot = start; slot < start + cloth_lanes(cloth->layout, start); slot++)
            triangle_stresses_adjoint(job, slot, &pulls, &pulls_bar);
        membrane_adjoint(&cloth->membranes[start / LANES], &batch.membrane, &batch.now, &pulls_bar,
                         &x_bar, membrane_bar_at(job->pass, start));
        if (job->positions_bar)
            patch_add_once(job->positions_bar, batch.corners, cloth->layout->size, &x_bar);
    }
    return 0;
}

void cloth_stresses_adjoint(void *context, const element_state *state,
                            const element_stresses *results_bar, const element_state_bar *state_bar)
{
    const cloth_pass *pass = context;
    const stress_job job = {pass, state->positions, results_bar, state_bar->positions};
    cell_order_scatter(&pass->cloth->layout->order, state->threads, reverse_chunk, &job);
}
