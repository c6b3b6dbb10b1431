#include "src/mpm/scatter.h"

#include <stdatomic.h>

#include "src/base/parallel.h"

typedef struct {
    const substep_view *view;
    atomic_bool *has_failed;
} scattering;

static void scatter_batch(const substep_view *view, particle_batch *batch,
                          const reached_nodes *nodes)
{
    const body_rows rows = body_rows_in(batch->body, view->values.of[PB_STATE]);
    const int *particles = batch->particles, count = batch->material.count;
    material_batch *material = &batch->material;
    particle_group groups[BATCH], *recorded = view->frame->groups;
    for (int k = 0; k < count; k++) {
        const lane_rows index = lane_rows_at(particles + LANES * k);
        exact_lanes_read(rows.position, 3, index, groups[k].position);
        lanes_read(rows.velocity, 3, index, groups[k].velocity.at);
        lanes_read(rows.rate, 9, index, groups[k].strain.rate.entries);
        strain_read(&rows, index, &groups[k].strain);
        material->start[k] = &groups[k].strain;
    }
    material_respond(material);
    material_flow(material);

    stencils s[BATCH];
    affine_quads fields[BATCH];
    for (int k = 0; k < count; k++) {
        tensor affine;
        stencils_find(&view->system->model->grid, groups[k].position, &s[k]);
        stencils_multiply(&s[k]);
        momentum_field(view, &groups[k], material->constants[k]->of, &material->stress[k], &s[k],
                       &affine, &fields[k]);
        strain_write(&rows, lane_rows_at(particles + LANES * k), &material->trial[k],
                     &material->principal[k].memory);
    }
    for (int k = 0; k < count; k++) {
        rows_prefetch(&rows, particles + LANES * k, true);
        if (recorded)
            record_write(&recorded[batch->first_slot / LANES + k], &groups[k], sizeof *groups);
        group_scatter(nodes, batch->first_slot + LANES * k, lanes_in_use(batch->count - LANES * k),
                      &s[k], &fields[k]);
    }
}

static void scatter_blocks(const void *context, int first, int end)
{
    const scattering *job = context;
    const substep_view *view = job->view;
    const mpm_frame *frame = view->frame;
    particle_batch batch;
    for (int b = first; b < end; b++) {
        const reached_nodes nodes = {frame->values.tiles[b], frame->values.privates, &frame->cuts};
        memset(nodes.tile, 0, sizeof(quad) * TILE_NODES);
        EACH_SEGMENT (s, &frame->bins, &frame->bins.blocks[b]) {
            EACH_BATCH (view, s, &batch) scatter_batch(view, &batch, &nodes);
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
