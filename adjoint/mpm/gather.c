#include "adjoint/mpm/gather.h"

#include "src/base/parallel.h"

// Of so many particles from a slot on, the first batch.
static void ungather_groups(const backward_view *back, const mpm_body *body, int first_slot,
                            int remaining, const reached_nodes *nodes_bar)
{
    const body_rows rows_bar = body_rows_in(body, back->bar.of[PB_STATE]);
    const mpm_frame *frame = back->view.frame;
    const particle_group *groups = frame->groups + first_slot / LANES;
    const int *index = frame->bins.particles + first_slot, count = groups_in_use(remaining);
    stencils s[BATCH];
    affine_quads fields[BATCH];
    for (int k = 0; k < count; k++) {
        tensor moment_bar;
        stencils_find(&back->view.system->model->grid, groups[k].position, &s[k]);
        stencils_multiply(&s[k]);
        gather_field(back, &rows_bar, lane_rows_at(index + LANES * k), &s[k], &moment_bar,
                     &fields[k]);
    }
    for (int k = 0; k < count; k++) {
        rows_prefetch(&rows_bar, index + LANES * k, false);
        record_prefetch(&groups[k + GROUPS_AHEAD], sizeof groups->position);
        group_scatter(nodes_bar, first_slot + LANES * k, lanes_in_use(remaining - LANES * k), &s[k],
                      &fields[k]);
    }
}

static void ungather_blocks(const void *context, int first, int end)
{
    const backward_view *back = context;
    const particle_bins *bins = &back->view.frame->bins;
    for (int b = first; b < end; b++) {
        const reached_nodes nodes_bar = {back->pass->grid_bar.tiles[b],
                                         back->pass->grid_bar.privates, &back->view.frame->cuts};
        memset(nodes_bar.tile, 0, sizeof(quad) * TILE_NODES);
        EACH_SEGMENT (s, bins, &bins->blocks[b])
            for (int done = 0; done < s->count; done += BATCH * LANES)
                ungather_groups(back, &back->view.system->model->bodies[s->body],
                                s->first_slot + done, s->count - done, &nodes_bar);
    }
}

void gather_particles_adjoint(const backward_view *back)
{
    parallel_for(back->threads, back->view.frame->bins.block_count, ungather_blocks, back);
}
