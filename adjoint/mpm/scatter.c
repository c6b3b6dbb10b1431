#include "adjoint/mpm/scatter.h"

#include <stdatomic.h>

#include "adjoint/mpm/gather.h"
#include "adjoint/mpm/material.h"
#include "adjoint/mpm/transfer.h"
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

// One block's nodes.
typedef struct {
    reached_nodes velocities, sums_bar;
} tile_pair;

// Of the scatter, and of the gather's weights. Gives the cotangents of the stress and the rate, and
// finishes those of the position and the velocity. Returns the size of the last two.
INLINED lanes transfers_adjoint(const backward_view *back, const body_rows *rows_bar,
                                const particle_batch *batch, int k, const tile_pair *tiles,
                                material_batch_bar *bar)
{
    const mpm_frame *frame = back->view.frame;
    const lattice *grid = &back->view.system->model->grid;
    const int slot = batch->first_slot + LANES * k;
    const lane_rows index = lane_rows_at(batch->particles + LANES * k);
    const particle_group *group = &frame->groups[slot / LANES];
    const triple *next_velocity = &frame->next_velocities[slot / LANES];
    const lanes *constants = batch->material.constants[k]->of;
    const tensor *stress = &batch->material.stress[k];
    stencils s;
    tensor affine, affine_bar, moment_bar;
    affine_quads scattered, gathered, moments;
    stencils_find(grid, group->position, &s);
    stencils_multiply(&s);
    momentum_field(&back->view, group, constants, stress, &s, &affine, &scattered);
    gather_field(back, rows_bar, index, &s, &moment_bar, &gathered);
    const triple through_gather = tensor_apply_transposed(&moment_bar, *next_velocity);

    weight_terms terms;
    rows_prefetch(rows_bar, batch->particles + LANES * k, true);
    group_gather(&tiles->sums_bar, slot, &s, &moments);
    record_prefetch(group + GROUPS_AHEAD, sizeof *group);
    record_prefetch(next_velocity + GROUPS_AHEAD, sizeof *next_velocity);
    group_differentiate((paired_nodes){&tiles->sums_bar, &scattered},
                        (paired_nodes){&tiles->velocities, &gathered}, slot, &s, &terms);

    triple momentum_bar;
    lanes mass_bar;
    affine_to_lanes(&s, &moments, &momentum_bar, &mass_bar, &affine_bar);
    const triple through_fields =
        tensor_apply_transposed_add(&affine, momentum_bar, through_gather);
    const triple position_bar =
        triple_scale(lanes_splat(grid->inverse_cell), offset_adjoint(&terms, through_fields));
    const triple velocity_bar = triple_scale(constants[CONSTANT_MASS], momentum_bar);
    lanes_add_to(rows_bar->position, 3, index, position_bar.at);
    lanes_write(rows_bar->velocity, 3, index, velocity_bar.at);

    const lanes cell = lanes_splat(grid->cell),
                for_stress = lanes_splat(-4 * back->view.substep * grid->inverse_cell);
    const lanes for_rate = cell * constants[CONSTANT_MASS],
                for_half = (real)0.5 * for_stress * constants[CONSTANT_VOLUME];
    bar->constants[k] = (material_constants){0};
    if (back->pass->wants[batch->body - back->view.system->model->bodies].mass) {
        bar->constants[k].of[CONSTANT_MASS] = mass_bar + triple_dot(momentum_bar, group->velocity) +
                                              cell * tensor_dot(&affine_bar, &group->strain.rate);
        bar->constants[k].of[CONSTANT_VOLUME] = for_stress * tensor_dot(&affine_bar, stress);
    }
    for (int i = 0; i < 3; i++) {
        bar->state[k].rate.rows[i] = triple_scale(for_rate, affine_bar.rows[i]);
        for (int j = i; j < 3; j++)
            bar->stress[k].at[i][j] = bar->stress[k].at[j][i] =
                for_half * (affine_bar.at[i][j] + affine_bar.at[j][i]);
    }
    return lanes_absolute(triple_sum(position_bar)) + lanes_absolute(triple_sum(velocity_bar));
}

static void batch_adjoint(const unscattering *job, int body, particle_batch *batch,
                          const tile_pair *tiles, lanes *sums)
{
    const backward_view *back = job->back;
    const int first_group = batch->first_slot / LANES, count = batch->material.count;
    const body_rows rows_bar = body_rows_in(batch->body, back->bar.of[PB_STATE]);
    material_batch_bar bar;
    bar.wants_viscosity = back->pass->wants[body].viscosity;
    bar.law_rows = back->pass->law_rows[body];
    bar.particle_count = batch->count;
    for (int k = 0; k < count; k++)
        batch->material.start[k] = &back->view.frame->groups[first_group + k].strain;
    material_respond(&batch->material);
    lanes size = LANES_ZERO;
    for (int k = 0; k < count; k++) {
        strain_read(&rows_bar, lane_rows_at(batch->particles + LANES * k), &bar.state[k]);
        size += transfers_adjoint(back, &rows_bar, batch, k, tiles, &bar);
    }
    if (lanes_any(~(size < MODEST))) *job->may_overflow = true;
    material_respond_adjoint(&batch->material, &bar);

    for (int k = 0; k < count; k++) {
        const lane_rows index = lane_rows_at(batch->particles + LANES * k);

        lanes_write(rows_bar.rate, 9, index, bar.state[k].rate.entries);
        strain_write(&rows_bar, index, &bar.state[k].deformation, &bar.state[k].memory);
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

static void unscatter_blocks(const void *context, int first, int end)
{
    const unscattering *job = context;
    const substep_view *view = &job->back->view;
    const particle_bins *bins = &view->frame->bins;
    const mpm_pass *pass = job->back->pass;
    quad velocities[TILE_NODES], sums_bar[TILE_NODES];
    const tile_pair tiles = {{velocities, pass->velocities.privates, &view->frame->cuts},
                             {sums_bar, pass->grid_bar.privates, &view->frame->cuts}};
    particle_batch batch;
    for (int b = first; b < end; b++) {
        tile_fetch(&bins->blocks[b], &pass->grid_bar, sums_bar);
        tile_fetch(&bins->blocks[b], &pass->velocities, velocities);
        EACH_SEGMENT (s, bins, &bins->blocks[b]) {
            lanes sums[CONSTANT_COUNT] = {0};
            EACH_BATCH (view, s, &batch) batch_adjoint(job, s->body, &batch, &tiles, sums);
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
    parallel_for(back->threads, bins->block_count, unscatter_blocks, &job);
    sum_segments(&job);
    *may_overflow |= is_huge;
    return true;
}
