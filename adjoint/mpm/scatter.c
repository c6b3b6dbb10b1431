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

enum { SUMS_BAR, VELOCITIES, SOURCE_COUNT };

// One block, and its nodes.
typedef struct {
    placed_block place;
    gather_source sources[SOURCE_COUNT];
} block_nodes;

// A batch's two transfers, as fields over its stencils.
typedef struct {
    stencils s;
    affine_stack scattered[BATCH_STACKS], gathered[BATCH_STACKS];
} batch_fields;

// Gathers the scattered fields' cotangents. The other fields come from the rows meanwhile.
INLINED void fields_find(const backward_view *back, const particle_batch *batch,
                         const body_rows *rows_bar, block_nodes *block, batch_fields *fields,
                         stack_sums *restrict scattered_bar)
{
    const mpm_frame *frame = back->view.frame;
    const particle_group *groups = frame->groups + batch->first_slot / LANES;
    const int count = batch->material.count, *particles = batch->particles;
    stencils *s = &fields->s;
    for (int k = 0; k < count; k++) {
        stencils_find(&block->place, groups[k].position, k, s);
        momentum_field(&back->view, &groups[k], &batch->material, k, s, fields->scattered);
        stencils_multiply(k, s);
    }
    stencils_divert(&frame->cuts, batch->first_slot, count, s, block->sources, SOURCE_COUNT);

    const row_lookahead ahead = lookahead_of(rows_bar, particles);
    const double substep = back->view.substep;
    const real scale = (real)(4 * block->place.grid.inverse_cell);
    NOT_UNROLLED
    for (int n = 0; n < STACKS * count; n++) {
        fields->gathered[n] = gather_fields(rows_bar, particles, substep, scale, s, n);
        for (int part = 0; part < LANE_PARTS; part++)
            rows_prefetch(&ahead, stack_particle(n, part), true);
        scattered_bar[n] = stack_gather(s, n, stack_locate(&block->sources[SUMS_BAR], s, n));
    }
}

// Gives stack_differentiate's terms, by axis and stack.
INLINED void fields_differentiate(const mpm_frame *frame, const particle_batch *batch,
                                  const block_nodes *block, const batch_fields *fields,
                                  const stack_sums *scattered_bar, lanes terms[3][BATCH_STACKS])
{
    enum { PIECE = sizeof *frame->groups / STACKS };
    const char *later = (const char *)(frame->groups + batch->first_slot / LANES + GROUPS_AHEAD);
    const lanes *next_velocities = frame->next_velocities + batch->first_slot / LANE_PARTS;
    const stencils *s = &fields->s;
    NOT_UNROLLED
    for (int n = 0, count = STACKS * batch->material.count; n < count; n++) {
        record_prefetch(later + PIECE * n, PIECE);
        record_prefetch(next_velocities + STACKS * GROUPS_AHEAD + n, sizeof(lanes));
        const paired_nodes scatter = {stack_locate(&block->sources[SUMS_BAR], s, n),
                                      &fields->scattered[n], &scattered_bar[n].mean};
        const paired_nodes gather = {stack_locate(&block->sources[VELOCITIES], s, n),
                                     &fields->gathered[n], &next_velocities[n]};
        const triple own = stack_differentiate(s, n, scatter, gather);
        for (int axis = 0; axis < 3; axis++) terms[axis][n] = own.at[axis];
    }
}

// Of the scatter, and of the gather's weights. Finishes the cotangents of the positions and the
// velocities, and gives the scattered fields' own. Returns whether the first two are modest.
static bool transfers_adjoint(const backward_view *back, const particle_batch *batch,
                              block_nodes *block, stack_sums *restrict fields_bar)
{
    const body_rows rows_bar = body_rows_in(batch->body, back->bar.of[PB_STATE]);
    const int count = batch->material.count, *particles = batch->particles;
    const double inverse_cell = block->place.grid.inverse_cell;
    batch_fields fields;
    lanes terms[3][BATCH_STACKS];
    fields_find(back, batch, &rows_bar, block, &fields, fields_bar);
    fields_differentiate(back->view.frame, batch, block, &fields, fields_bar, terms);

    lanes size = LANES_ZERO;
    for (int k = 0; k < count; k++) {
        triple position_bar, momentum_bar;
        lanes mass_bar;
        means_to_lanes(fields_bar + STACKS * k, &momentum_bar, &mass_bar);
        for (int axis = 0; axis < 3; axis++)
            position_bar.at[axis] = (real)inverse_cell * stacks_sum(terms[axis] + STACKS * k);
        const triple velocity_bar =
            triple_scale(batch->material.constants[k]->of[CONSTANT_MASS], momentum_bar);
        const lane_rows index = lane_rows_at(particles + LANES * k);
        lanes_add_to(rows_bar.position, 3, index, position_bar.at);
        lanes_write(rows_bar.velocity, 3, index, velocity_bar.at);
        size += lanes_absolute(triple_sum(position_bar)) + lanes_absolute(triple_sum(velocity_bar));
    }
    return !lanes_any(~(size < MODEST));
}

// The rest of the adjoint of momentum_field: the cotangents of the stress, the rate and the
// constants.
INLINED void momentum_field_adjoint(const backward_view *back, const particle_batch *batch, int k,
                                    const stack_sums field_bar[STACKS], bool wants_mass,
                                    material_batch_bar *bar)
{
    const lattice *grid = &back->view.system->model->grid;
    const particle_group *group = &back->view.frame->groups[batch->first_slot / LANES + k];
    const lanes *constants = batch->material.constants[k]->of;
    const lanes cell = lanes_splat(grid->cell),
                for_stress = lanes_splat(-4 * back->view.substep * grid->inverse_cell);
    const lanes for_rate = cell * constants[CONSTANT_MASS],
                for_half = (real)0.5 * for_stress * constants[CONSTANT_VOLUME];
    tensor affine_bar;
    moments_to_lanes(field_bar, &affine_bar);
    for (int i = 0; i < 3; i++) {
        bar->state[k].rate.rows[i] = triple_scale(for_rate, affine_bar.rows[i]);
        for (int j = i; j < 3; j++)
            bar->stress[k].at[i][j] = bar->stress[k].at[j][i] =
                for_half * (affine_bar.at[i][j] + affine_bar.at[j][i]);
    }
    // One at a time, as GCC would call memset for the whole.
    lanes zero = LANES_ZERO;
    KEEP_VECTOR(zero);
    for (int c = 0; c < CONSTANT_COUNT; c++) bar->constants[k].of[c] = zero;
    bar->constants[k].activation = zero;
    if (!wants_mass) return;
    triple momentum_bar;
    lanes mass_bar;
    means_to_lanes(field_bar, &momentum_bar, &mass_bar);
    bar->constants[k].of[CONSTANT_MASS] = mass_bar + triple_dot(momentum_bar, group->velocity) +
                                          cell * tensor_dot(&affine_bar, &group->strain.rate);
    bar->constants[k].of[CONSTANT_VOLUME] =
        for_stress * tensor_dot(&affine_bar, &batch->material.stress[k]);
}

static void batch_adjoint(const unscattering *job, int body, particle_batch *batch,
                          block_nodes *block, lanes *sums)
{
    const backward_view *back = job->back;
    const int first_group = batch->first_slot / LANES, count = batch->material.count;
    const body_rows rows_bar = body_rows_in(batch->body, back->bar.of[PB_STATE]);
    for (int k = 0; k < count; k++)
        batch->material.start[k] = &back->view.frame->groups[first_group + k].strain;
    material_respond(&batch->material);
    stack_sums fields_bar[BATCH_STACKS];
    if (!transfers_adjoint(back, batch, block, fields_bar)) *job->may_overflow = true;

    material_batch_bar bar;
    bar.wants_viscosity = back->pass->wants[body].viscosity;
    bar.law_rows = back->pass->law_rows[body];
    bar.particle_count = batch->count;
    for (int k = 0; k < count; k++) {
        strain_read(&rows_bar, lane_rows_at(batch->particles + LANES * k), &bar.state[k]);
        momentum_field_adjoint(back, batch, k, fields_bar + STACKS * k,
                               back->pass->wants[body].mass, &bar);
    }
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
    block_nodes block;
    block.sources[SUMS_BAR].privates = pass->grid_bar.privates;
    block.sources[VELOCITIES].privates = pass->velocities.privates;
    particle_batch batch;
    for (int b = first; b < end; b++) {
        block.place = block_placed(&view->system->model->grid, bins->blocks[b].key);
        tile_fetch(&bins->blocks[b], &pass->grid_bar, block.sources[SUMS_BAR].nodes);
        tile_fetch(&bins->blocks[b], &pass->velocities, block.sources[VELOCITIES].nodes);
        EACH_SEGMENT (s, bins, &bins->blocks[b]) {
            lanes sums[CONSTANT_COUNT] = {0};
            EACH_BATCH (view, s, &batch) batch_adjoint(job, s->body, &batch, &block, sums);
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
