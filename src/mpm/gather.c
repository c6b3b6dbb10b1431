#include "src/mpm/gather.h"

#include <stdatomic.h>

#include "src/base/parallel.h"

typedef struct {
    const substep_view *view;
    atomic_bool *is_wild;
} gathering;

// Each stage runs over a few groups, so that the processor has independent work while it waits.
// Returns whether all are slow enough.
static bool gather_groups(const substep_view *view, const body_rows *shared, int first_slot,
                          int count, const reached_nodes *nodes)
{
    const body_rows rows = *shared;
    const lattice *grid = &view->system->model->grid;
    const int *particles = view->frame->bins.particles + first_slot;
    exact_lanes positions[BATCH][3];
    stencils s[BATCH];
    affine_quads moments[BATCH];
    for (int k = 0; k < count; k++) {
        exact_lanes_read(rows.position, 3, lane_rows_at(particles + LANES * k), positions[k]);
        stencils_find(grid, positions[k], &s[k]);
    }
    for (int k = 0; k < count; k++) {
        rows_prefetch(&rows, particles + LANES * k, false);
        group_gather(nodes, first_slot + LANES * k, &s[k], &moments[k]);
    }

    const double substep = view->substep, fastest = grid->cell / substep;
    const lanes scale = lanes_splat(4 * grid->inverse_cell), limit = lanes_splat(fastest * fastest);
    triple *recorded =
        view->frame->groups ? view->frame->next_velocities + first_slot / LANES : NULL;
    lane_mask is_slow = limit > 0;
    for (int k = 0; k < count; k++) {
        triple velocity;
        tensor rate;
        lanes unused;
        affine_to_lanes(&s[k], &moments[k], &velocity, &unused, &rate);
        exact_lanes position[3];
        for (int i = 0; i < 3; i++) {
            rate.rows[i] = triple_scale(scale, rate.rows[i]);
            for (int part = 0; part < LANE_PARTS; part++)
                position[i].parts[part] = wide_scale_add(
                    substep, lanes_widen(velocity.at[i]).parts[part], positions[k][i].parts[part]);
        }
        const lane_rows index = lane_rows_at(particles + LANES * k);
        exact_lanes_write(rows.position, 3, index, position);
        motion_write(&rows, index, &velocity, &rate);
        is_slow &= triple_dot(velocity, velocity) <= limit;
        if (recorded) record_write(&recorded[k], &velocity, sizeof velocity);
    }
    return !lanes_any(~is_slow);
}

static void gather_blocks(const void *context, int first, int end)
{
    const gathering *job = context;
    const mpm_frame *frame = job->view->frame;
    quad tile[TILE_NODES];
    const reached_nodes nodes = {tile, frame->values.privates, &frame->cuts};
    for (const particle_block *block = frame->bins.blocks + first; block < frame->bins.blocks + end;
         block++) {
        tile_fetch(block, &frame->values, tile);
        EACH_SEGMENT (s, &frame->bins, block) {
            const body_rows rows = body_rows_in(&job->view->system->model->bodies[s->body],
                                                job->view->values.of[PB_STATE]);
            for (int done = 0; done < s->count; done += BATCH * LANES)
                if (!gather_groups(job->view, &rows, s->first_slot + done,
                                   groups_in_use(s->count - done), &nodes))
                    *job->is_wild = true;
        }
    }
    lanes_end_streaming();
}

bool gather_particles(const substep_view *view)
{
    atomic_bool is_wild = false;
    parallel_for(view->frame->bins.threads, view->frame->bins.block_count, gather_blocks,
                 &(gathering){view, &is_wild});
    return !is_wild;
}
