#include "adjoint/mpm/gather.h"

#include "src/base/parallel.h"

static void ungather_batch(const backward_view *back, const placed_block *block,
                           const mpm_body *body, int first_slot, int count,
                           const scatter_target *nodes_bar)
{
    const body_rows rows_bar = body_rows_in(body, back->bar.of[PB_STATE]);
    const mpm_frame *frame = back->view.frame;
    const particle_group *groups = frame->groups + first_slot / LANES;
    const int *particles = frame->bins.particles + first_slot;
    stencils s;
    for (int k = 0; LANES * k < count; k++) {
        record_prefetch(&groups[k + GROUPS_AHEAD], sizeof groups->position + sizeof(lanes));
        stencils_find(block, groups[k].position, k, &s);
        stencils_multiply(k, &s);
    }
    const double substep = back->view.substep;
    const real scale = (real)(4 * back->view.system->model->grid.inverse_cell);
    const int *cut_numbers = cut_numbers_from(nodes_bar->cuts, first_slot);
    const row_lookahead ahead = lookahead_of(&rows_bar, particles);
    NOT_UNROLLED
    for (int p = 0; p < count; p++) {
        rows_prefetch(&ahead, p, false);
        particle_scatter(nodes_bar, cut_numbers, &s, p,
                         gather_field(&rows_bar, particles, substep, scale, &s, p));
    }
}

static void ungather_blocks(const void *context, int first, int end)
{
    const backward_view *back = context;
    const particle_bins *bins = &back->view.frame->bins;
    const mpm_model *model = back->view.system->model;
    for (int b = first; b < end; b++) {
        const scatter_target nodes_bar = {back->pass->grid_bar.tiles[b],
                                          back->pass->grid_bar.privates, &back->view.frame->cuts};
        const placed_block block = block_placed(&model->grid, bins->blocks[b].key);
        memset(nodes_bar.tile, 0, sizeof(quad) * TILE_NODES);
        EACH_SEGMENT (s, bins, &bins->blocks[b])
            for (int done = 0; done < s->count; done += BATCH_LANES)
                ungather_batch(back, &block, &model->bodies[s->body], s->first_slot + done,
                               batch_share(s->count - done), &nodes_bar);
    }
}

void gather_particles_adjoint(const backward_view *back)
{
    parallel_for(back->threads, back->view.frame->bins.block_count, ungather_blocks, back);
}
