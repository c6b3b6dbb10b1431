#include "adjoint/mpm/scatter.h"

#include <stdatomic.h>

#include "adjoint/mpm/material.h"
#include "adjoint/mpm/stencil.h"
#include "src/base/parallel.h"
#include "src/mpm/scatter.h"

// Cotangents below this need no closer look.
#define MODEST ((real)(SINGLE_PRECISION ? 1e30 : 1e200))

// What several segments add to is written apart, and summed in their order afterwards.
typedef struct {
    const backward_view *back;
    double (*constants_bar)[CONSTANT_COUNT]; // of each segment
    lanes *activations_bar;                  // of each group
    atomic_bool *may_overflow;
} unscattering;

// Up to the material: gives the cotangents of the stress and the rate, and finishes those of the
// position and the velocity. Returns the size of the last two.
INLINED lanes transfer_adjoint(const backward_view *back, const particle_batch *batch, int k,
                               const quad *tile_bar, material_batch_bar *bar)
{
    const mpm_frame *frame = back->view.frame;
    const lattice *grid = &back->view.system->model->grid;
    const int slot = batch->first_slot + LANES * k, *index = batch->particles + LANES * k;
    const particle_group *group = &frame->groups[slot / LANES];
    const lanes *constants = batch->material.constants[k]->of;
    const tensor *stress = &batch->material.stress[k];
    stencils s;
    weight_slopes slopes;
    tensor affine, affine_bar;
    affine_quads field, moments;
    stencils_find(grid, group->position, &s);
    weight_slopes_find(&s, &slopes);
    momentum_field(&back->view, group, constants, stress, &s, &affine, &field);

    quad terms[3][LANES];
    spare_stencil spare;
#pragma GCC unroll 1
    for (int lane = 0; lane < LANES; lane++) {
        const quad *nodes = nodes_seen(&frame->cuts, slot + lane, tile_bar + s.first[lane],
                                       back->pass->grid_bar.privates, &spare);
        stencil_gather(&s, lane, nodes, &moments);
        stencil_differentiate(&s, &slopes, lane, nodes, &field, terms);
    }
    triple momentum_bar;
    lanes mass_bar;
    affine_to_lanes(&s, &moments, &momentum_bar, &mass_bar, &affine_bar);

    double *state_bar = back->bar.of[PB_STATE];
    const triple position_bar =
        triple_scale(lanes_splat(grid->inverse_cell), offset_adjoint(terms, &affine, momentum_bar));
    const triple velocity_bar = triple_scale(constants[CONSTANT_MASS], momentum_bar);
    lanes_add_to(state_bar + batch->body->position, 3, index, position_bar.at);
    lanes_write(state_bar + batch->body->velocity, 3, index, velocity_bar.at);

    const lanes cell = lanes_splat(grid->cell),
                for_stress = lanes_splat(-4 * back->view.substep * grid->inverse_cell);
    const lanes for_rate = cell * constants[CONSTANT_MASS],
                for_half = (real)0.5 * for_stress * constants[CONSTANT_VOLUME];
    bar->constants[k] = (material_constants){0};
    bar->constants[k].of[CONSTANT_MASS] = mass_bar + triple_dot(momentum_bar, group->velocity) +
                                          cell * tensor_dot(&affine_bar, &group->strain.rate);
    bar->constants[k].of[CONSTANT_VOLUME] = for_stress * tensor_dot(&affine_bar, stress);
    for (int i = 0; i < 3; i++) {
        bar->state[k].rate.rows[i] = triple_scale(for_rate, affine_bar.rows[i]);
        for (int j = i; j < 3; j++)
            bar->stress[k].at[i][j] = bar->stress[k].at[j][i] =
                for_half * (affine_bar.at[i][j] + affine_bar.at[j][i]);
    }
    return lanes_absolute(triple_sum(position_bar)) + lanes_absolute(triple_sum(velocity_bar));
}

static void batch_adjoint(const unscattering *job, int body, particle_batch *batch,
                          const quad *tile_bar, lanes *sums)
{
    const backward_view *back = job->back;
    const int first_group = batch->first_slot / LANES, count = batch->material.count;
    double *state_bar = back->bar.of[PB_STATE];
    material_batch_bar bar;
    for (int k = 0; k < count; k++)
        batch->material.start[k] = &back->view.frame->groups[first_group + k].strain;
    material_respond(&batch->material);
    lanes size = LANES_ZERO;
    for (int k = 0; k < count; k++) {
        strain_read(batch->body, state_bar, batch->particles + LANES * k, &bar.state[k]);
        size += transfer_adjoint(back, batch, k, tile_bar, &bar);
    }
    if (lanes_any(~(size < MODEST))) *job->may_overflow = true;
    material_respond_adjoint(&batch->material, &bar);

    for (int k = 0; k < count; k++) {
        const int *index = batch->particles + LANES * k;
        lanes_write(state_bar + batch->body->rate, 9, index, bar.state[k].rate.entries);
        strain_write(batch->body, state_bar, index, &bar.state[k].deformation,
                     &bar.state[k].memory);
        if (batch->body->material == MATERIAL_MUSCLE)
            job->activations_bar[first_group + k] = bar.constants[k].activation;
        if (batch->body->row_count > 1) {
            lanes_add_to(back->pass->constants_bar[body], CONSTANT_COUNT, index,
                         bar.constants[k].of);
            continue;
        }
        const lane_mask is_own = lanes_first(batch->count - LANES * k);
        for (int c = 0; c < CONSTANT_COUNT; c++)
            sums[c] += lanes_where(is_own, bar.constants[k].of[c]);
    }
}

static void blocks_adjoint(const void *context, int first, int end)
{
    const unscattering *job = context;
    const substep_view *view = &job->back->view;
    const particle_bins *bins = &view->frame->bins;
    quad tile_bar[TILE_NODES];
    particle_batch batch;
    for (int b = first; b < end; b++) {
        tile_fetch(&bins->blocks[b], &job->back->pass->grid_bar, tile_bar);
        EACH_SEGMENT (s, bins, &bins->blocks[b]) {
            lanes sums[CONSTANT_COUNT] = {0};
            EACH_BATCH (view, s, &batch) batch_adjoint(job, s->body, &batch, tile_bar, sums);
            for (int c = 0; c < CONSTANT_COUNT; c++)
                job->constants_bar[s - bins->segments][c] = lanes_sum(sums[c]);
        }
    }
}

static void sum_segments(const unscattering *job)
{
    const backward_view *back = job->back;
    const particle_bins *bins = &back->view.frame->bins;
    for (int k = 0; k < bins->segment_count; k++) {
        const segment s = bins->segments[k];
        const mpm_body *body = &back->view.system->model->bodies[s.body];
        for (int c = 0; c < CONSTANT_COUNT; c++)
            back->pass->constants_bar[s.body][c] += job->constants_bar[k][c];
        if (body->material != MATERIAL_MUSCLE) continue;
        for (int slot = s.first_slot; slot < s.first_slot + s.count; slot++) {
            const int group = body->description->groups[bins->particles[slot]];
            if (group >= 0)
                back->bar.of[PB_INPUT][body->activation + group] +=
                    job->activations_bar[slot / LANES][slot % LANES];
        }
    }
}

bool scatter_particles_adjoint(const backward_view *back, arena *scratch, bool *may_overflow)
{
    const particle_bins *bins = &back->view.frame->bins;
    atomic_bool is_huge = false;
    const unscattering job = {
        back, arena_take(scratch, sizeof *job.constants_bar * (size_t)bins->segment_count),
        ARENA_ARRAY(scratch, lanes, bins->slot_count / LANES), &is_huge};
    if (!job.constants_bar || !job.activations_bar) return false;
    parallel_for(back->threads, bins->block_count, blocks_adjoint, &job);
    sum_segments(&job);
    *may_overflow |= is_huge;
    return true;
}
