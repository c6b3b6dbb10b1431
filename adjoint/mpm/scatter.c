#include "adjoint/mpm/scatter.h"

#include <stdatomic.h>

#include "adjoint/mpm/gather.h"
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

// One block's nodes.
typedef struct {
    quad velocities[TILE_NODES], sums_bar[TILE_NODES];
} tile_pair;

// One group between the stages below.
typedef struct {
    stencils s;
    weight_slopes slopes;
    tensor affine;
    triple through_gather;
    affine_quads scattered, gathered, moments;
    quad terms[3][LANES];
} transfer;

INLINED void transfer_begin(const backward_view *back, const particle_batch *batch, int k,
                            transfer *t)
{
    const mpm_frame *frame = back->view.frame;
    const int group = batch->first_slot / LANES + k;
    tensor moment_bar;
    stencils_find(&back->view.system->model->grid, frame->groups[group].position, &t->s);
    weight_slopes_find(&t->s, &t->slopes);
    momentum_field(&back->view, &frame->groups[group], batch->material.constants[k]->of,
                   &batch->material.stress[k], &t->s, &t->affine, &t->scattered);
    gather_field(back, batch->body, batch->particles + LANES * k, &t->s, &moment_bar, &t->gathered);
    t->through_gather = tensor_apply_transposed(&moment_bar, frame->next_velocities[group]);
}

static void transfer_nodes(const backward_view *back, int slot, const tile_pair *tiles,
                           transfer *restrict t)
{
    const cut_list *cuts = &back->view.frame->cuts;
    const mpm_pass *pass = back->pass;
    spare_stencil spares[2];
    NOT_UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        stencil_gather(&t->s, lane,
                       nodes_seen(cuts, slot + lane, tiles->sums_bar + t->s.first[lane],
                                  pass->grid_bar.privates, spares),
                       &t->moments);
    NOT_UNROLLED
    for (int lane = 0; lane < LANES; lane++) {
        const quad *sums_bar = nodes_seen(cuts, slot + lane, tiles->sums_bar + t->s.first[lane],
                                          pass->grid_bar.privates, &spares[0]);
        const quad *velocities = nodes_seen(cuts, slot + lane, tiles->velocities + t->s.first[lane],
                                            pass->velocities.privates, &spares[1]);
        stencil_differentiate(&t->s, &t->slopes, lane, (paired_nodes){sums_bar, &t->scattered},
                              (paired_nodes){velocities, &t->gathered}, t->terms);
    }
}

// Gives the cotangents of the stress and the rate, and finishes those of the position and the
// velocity. Returns the size of the last two.
INLINED lanes transfer_end(const backward_view *back, const particle_batch *batch, int k,
                           transfer *t, material_batch_bar *bar)
{
    const lattice *grid = &back->view.system->model->grid;
    const int *index = batch->particles + LANES * k;
    const particle_group *group = &back->view.frame->groups[batch->first_slot / LANES + k];
    const lanes *constants = batch->material.constants[k]->of;
    const tensor *stress = &batch->material.stress[k];
    triple momentum_bar;
    lanes mass_bar;
    tensor affine_bar;
    affine_to_lanes(&t->s, &t->moments, &momentum_bar, &mass_bar, &affine_bar);

    double *state_bar = back->bar.of[PB_STATE];
    const triple through_fields =
        tensor_apply_transposed_add(&t->affine, momentum_bar, t->through_gather);
    const triple position_bar =
        triple_scale(lanes_splat(grid->inverse_cell), offset_adjoint(t->terms, through_fields));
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
                          const tile_pair *tiles, lanes *sums)
{
    const backward_view *back = job->back;
    const int first_group = batch->first_slot / LANES, count = batch->material.count;
    double *state_bar = back->bar.of[PB_STATE];
    material_batch_bar bar;
    for (int k = 0; k < count; k++)
        batch->material.start[k] = &back->view.frame->groups[first_group + k].strain;
    material_respond(&batch->material);
    transfer transfers[BATCH];
    for (int k = 0; k < count; k++) {
        strain_prefetch(batch->body, state_bar, batch->particles + LANES * k);
        transfer_begin(back, batch, k, &transfers[k]);
    }
    for (int k = 0; k < count; k++) {
        motion_prefetch(batch->body, state_bar, batch->particles + LANES * k);
        group_prefetch(&back->view.frame->groups[first_group + k], sizeof(particle_group));
        transfer_nodes(back, batch->first_slot + LANES * k, tiles, &transfers[k]);
    }
    lanes size = LANES_ZERO;
    for (int k = 0; k < count; k++) {
        strain_read(batch->body, state_bar, batch->particles + LANES * k, &bar.state[k]);
        size += transfer_end(back, batch, k, &transfers[k], &bar);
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

static void unscatter_blocks(const void *context, int first, int end)
{
    const unscattering *job = context;
    const substep_view *view = &job->back->view;
    const particle_bins *bins = &view->frame->bins;
    tile_pair tiles;
    particle_batch batch;
    for (int b = first; b < end; b++) {
        tile_fetch(&bins->blocks[b], &job->back->pass->grid_bar, tiles.sums_bar);
        tile_fetch(&bins->blocks[b], &job->back->pass->velocities, tiles.velocities);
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
