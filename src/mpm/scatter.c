#include "src/mpm/scatter.h"

#include "src/base/parallel.h"

static void read_groups(const particle_batch *batch, const double *state,
                        particle_group *restrict groups)
{
    const mpm_body *body = batch->body;
    for (int k = 0; k < batch->material.count; k++) {
        const int *index = batch->particles + LANES * k;
        exact_lanes_read(state + body->position, 3, index, groups[k].position);
        lanes_read(state + body->velocity, 3, index, groups[k].velocity.at);
        lanes_read(state + body->rate, 9, index, groups[k].strain.rate.entries);
        strain_read(body, state, index, &groups[k].strain);
    }
}

static void scatter_batch(const substep_view *view, particle_batch *batch, quad *tile)
{
    const mpm_frame *frame = view->frame;
    double *state = view->values.of[PB_STATE];
    material_batch *material = &batch->material;
    particle_group passing[BATCH];
    particle_group *groups = frame->groups ? frame->groups + batch->first_slot / LANES : passing;
    read_groups(batch, state, groups);
    for (int k = 0; k < material->count; k++) material->start[k] = &groups[k].strain;
    material_respond(material);

    stencils s[BATCH];
    affine_quads fields[BATCH];
    for (int k = 0; k < material->count; k++) {
        tensor deformation, affine;
        strain_prefetch(batch->body, state, batch->particles + LANES * k);
        if (material_deforms(material->material)) material_deformation(material, k, &deformation);
        strain_write(batch->body, state, batch->particles + LANES * k, &deformation,
                     &material->principal[k].memory);
        stencils_find(&view->system->model->grid, groups[k].position, &s[k]);
        momentum_field(view, &groups[k], material->constants[k]->of, &material->stress[k], &s[k],
                       &affine, &fields[k]);
    }
    for (int k = 0; k < material->count; k++) {
        motion_prefetch(batch->body, state, batch->particles + LANES * k);
        if (frame->groups) group_prefetch(&groups[k], sizeof *groups);
        group_scatter(&frame->cuts, batch->first_slot + LANES * k,
                      lanes_in_use(batch->count - LANES * k), &s[k], &fields[k], tile,
                      frame->values.privates);
    }
}

static void scatter_blocks(const void *context, int first, int end)
{
    const substep_view *view = context;
    const particle_bins *bins = &view->frame->bins;
    particle_batch batch;
    for (int b = first; b < end; b++) {
        quad *tile = view->frame->values.tiles[b];
        memset(tile, 0, sizeof *tile * TILE_NODES);
        EACH_SEGMENT (s, bins, &bins->blocks[b])
            EACH_BATCH (view, s, &batch) scatter_batch(view, &batch, tile);
    }
}

void scatter_particles(const substep_view *view)
{
    parallel_for(view->frame->bins.threads, view->frame->bins.block_count, scatter_blocks, view);
}
