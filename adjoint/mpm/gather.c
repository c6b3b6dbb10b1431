#include "adjoint/mpm/gather.h"

#include "adjoint/mpm/stencil.h"
#include "src/base/parallel.h"

static void segment_adjoint(const backward_view *back, const segment *own, const quad *tile,
                            quad *tile_bar)
{
    const mpm_frame *frame = back->view.frame;
    const lattice grid = back->view.system->model->grid;
    const mpm_body *body = &back->view.system->model->bodies[own->body];
    double *state_bar = back->bar.of[PB_STATE];
    const lanes inverse_cell = lanes_splat(grid.inverse_cell),
                substep = lanes_splat(back->view.substep);
    for (int slot = own->first_slot, end = slot + own->count; slot < end; slot += LANES) {
        const int *index = frame->bins.particles + slot;
        triple position_bar, velocity_bar;
        tensor moment_bar;
        lanes_read(state_bar + body->position, 3, index, position_bar.at);
        lanes_read(state_bar + body->velocity, 3, index, velocity_bar.at);
        lanes_read(state_bar + body->rate, 9, index, moment_bar.entries);
        for (int i = 0; i < 3; i++)
            moment_bar.rows[i] = triple_scale(4 * inverse_cell, moment_bar.rows[i]);

        stencils s;
        weight_slopes slopes;
        affine_quads field;
        stencils_find(&grid, frame->groups[slot / LANES].position, &s);
        weight_slopes_find(&s, &slopes);
        affine_from_lanes(&s, triple_scale_add(substep, position_bar, velocity_bar), LANES_ZERO,
                          &moment_bar, &field);
        group_scatter(&frame->cuts, slot, lanes_in_use(end - slot), &s, &field, tile_bar,
                      back->pass->grid_bar.privates);

        quad terms[3][LANES], means[LANES];
        spare_stencil spare;
#pragma GCC unroll 1
        for (int lane = 0; lane < LANES; lane++) {
            const quad *nodes = nodes_seen(&frame->cuts, slot + lane, tile + s.first[lane],
                                           back->pass->velocities.privates, &spare);
            stencil_differentiate(&s, &slopes, lane, nodes, &field, terms);
            means[lane] = stencil_mean(&s, lane, nodes);
        }
        lanes velocity[4];
        quads_to_lanes(means, velocity);
        const triple offset_bar =
            offset_adjoint(terms, &moment_bar, (triple){{velocity[0], velocity[1], velocity[2]}});
        lanes_add_to(state_bar + body->position, 3, index,
                     triple_scale(inverse_cell, offset_bar).at);
    }
}

static void blocks_adjoint(const void *context, int first, int end)
{
    const backward_view *back = context;
    const particle_bins *bins = &back->view.frame->bins;
    quad tile[TILE_NODES];
    for (int b = first; b < end; b++) {
        quad *tile_bar = back->pass->grid_bar.tiles[b];
        memset(tile_bar, 0, sizeof tile);
        tile_fetch(&bins->blocks[b], &back->pass->velocities, tile);
        EACH_SEGMENT (s, bins, &bins->blocks[b]) segment_adjoint(back, s, tile, tile_bar);
    }
}

void gather_particles_adjoint(const backward_view *back)
{
    parallel_for(back->threads, back->view.frame->bins.block_count, blocks_adjoint, back);
}
