#include "src/mpm/scatter.h"

#include <stdatomic.h>

#include "src/base/parallel.h"

typedef struct {
    const substep_view *view;
    atomic_bool *has_failed;
} scattering;

// The record goes out a piece at a time: at once, it would stall every store behind it.
INLINED void scatter_fields(const particle_batch *batch, const body_rows *rows, const stencils *s,
                            const affine_stack *fields, const scatter_target *nodes,
                            const particle_group *groups, particle_group *recorded)
{
    enum { GROUP_VECTORS = sizeof *groups / sizeof(lanes), PIECE = GROUP_VECTORS / LANES };
    const size_t count = (size_t)batch->count;
    const int *cut_numbers = cut_numbers_from(nodes->cuts, batch->first_slot);
    const row_lookahead ahead = lookahead_of(rows, batch->particles);
    NOT_UNROLLED
    for (size_t p = 0; p < count; p++) {
        rows_prefetch(&ahead, p, true);
        if (recorded) record_write(recorded, groups, PIECE * p, PIECE);
        particle_scatter(nodes, cut_numbers, s, (int)p, affine_of(fields, (int)p));
    }
    if (recorded)
        record_write(recorded, groups, PIECE * count,
                     GROUP_VECTORS * (size_t)batch->material.count - PIECE * count);
}

static void scatter_batch(const substep_view *view, const placed_block *block,
                          particle_batch *batch, const scatter_target *nodes)
{
    if (batch->material.count < 1) __builtin_unreachable(); // a batch is never empty
    const body_rows rows = body_rows_in(batch->body, view->values.of[PB_STATE]);
    const int *particles = batch->particles, count = batch->material.count;
    material_batch *material = &batch->material;
    particle_group groups[BATCH], *recorded = view->frame->groups;
    stencils s;
    for (int k = 0; k < count; k++) {
        const lane_rows index = lane_rows_at(particles + LANES * k);
        exact_lanes_read(rows.position, 3, index, groups[k].position);
        stencils_find(block, groups[k].position, k, &s);
        lanes_read(rows.velocity, 3, index, groups[k].velocity.at);
        lanes_read(rows.rate, 9, index, groups[k].strain.rate.entries);
        strain_read(&rows, index, &groups[k].strain);
        material->start[k] = &groups[k].strain;
    }
    material_respond(material);
    material_flow(material);

    affine_stack fields[BATCH_STACKS];
    for (int k = 0; k < count; k++) {
        stencils_multiply(k, &s);
        strain_write(&rows, lane_rows_at(particles + LANES * k), &material->trial[k],
                     &material->principal[k].memory);
        momentum_field(view, &groups[k], material, k, &s, fields);
    }
    scatter_fields(batch, &rows, &s, fields, nodes, groups,
                   recorded ? recorded + batch->first_slot / LANES : NULL);
}

static void scatter_blocks(const void *context, int first, int end)
{
    const scattering *job = context;
    const substep_view *view = job->view;
    const mpm_frame *frame = view->frame;
    particle_batch batch;
    for (int b = first; b < end; b++) {
        const scatter_target nodes = {frame->values.tiles[b], frame->values.privates, &frame->cuts};
        const placed_block block =
            block_placed(&view->system->model->grid, frame->bins.blocks[b].key);
        memset(nodes.tile, 0, sizeof(quad) * TILE_NODES);
        EACH_SEGMENT (s, &frame->bins, &frame->bins.blocks[b]) {
            EACH_BATCH (view, s, &batch) scatter_batch(view, &block, &batch, &nodes);
            if (batch.material.has_failed) *job->has_failed = true;
        }
    }
    lanes_end_streaming();
}

bool scatter_particles(const substep_view *view)
{
    atomic_bool has_failed = false;
    parallel_for(view->frame->bins.threads, view->frame->bins.block_count, scatter_blocks,
                 &(scattering){view, &has_failed});
    return !has_failed;
}
