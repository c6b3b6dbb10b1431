#include "src/mpm/gather.h"

#include <stdatomic.h>

#include "src/base/parallel.h"

typedef struct {
    const substep_view *view;
    atomic_bool *is_wild;
} gathering;

// Returns the lanes that are too fast.
static lane_mask gather_segment(const substep_view *view, const segment *own, const quad *tile)
{
    const mpm_frame *frame = view->frame;
    const lattice grid = view->system->model->grid;
    const mpm_body *body = &view->system->model->bodies[own->body];
    double *state = view->values.of[PB_STATE];
    const double substep = view->substep, fastest = grid.cell / substep;
    lane_mask is_wild = {0};
    for (int slot = own->first_slot; slot < own->first_slot + own->count; slot += LANES) {
        const int *index = frame->bins.particles + slot;
        exact_lanes position[3];
        stencils s;
        affine_quads moments;
        spare_stencil spare;
        exact_lanes_read(state + body->position, 3, index, position);
        stencils_find(&grid, position, &s);
#pragma GCC unroll 1
        for (int lane = 0; lane < LANES; lane++)
            stencil_gather(&s, lane,
                           nodes_seen(&frame->cuts, slot + lane, tile + s.first[lane],
                                      frame->values.privates, &spare),
                           &moments);

        triple velocity;
        tensor rate;
        lanes unused;
        affine_to_lanes(&s, &moments, &velocity, &unused, &rate);
        for (int i = 0; i < 3; i++) {
            rate.rows[i] = triple_scale(lanes_splat(4 * grid.inverse_cell), rate.rows[i]);
            for (int part = 0; part < LANE_PARTS; part++)
                position[i].parts[part] = wide_scale_add(
                    substep, lanes_widen(velocity.at[i]).parts[part], position[i].parts[part]);
        }
        exact_lanes_write(state + body->position, 3, index, position);
        motion_write(body, state, index, &velocity, &rate);
        is_wild |= ~(triple_dot(velocity, velocity) <= (real)(fastest * fastest));
    }
    return is_wild;
}

static void gather_blocks(const void *context, int first, int end)
{
    const gathering *job = context;
    const mpm_frame *frame = job->view->frame;
    quad tile[TILE_NODES];
    for (const particle_block *block = frame->bins.blocks + first; block < frame->bins.blocks + end;
         block++) {
        tile_fetch(block, &frame->values, tile);
        EACH_SEGMENT (s, &frame->bins, block)
            if (lanes_any(gather_segment(job->view, s, tile))) *job->is_wild = true;
    }
}

bool gather_particles(const substep_view *view)
{
    atomic_bool is_wild = false;
    parallel_for(view->frame->bins.threads, view->frame->bins.block_count, gather_blocks,
                 &(gathering){view, &is_wild});
    return !is_wild;
}
