#include "src/mpm/gather.h"

#include <stdatomic.h>

#include "src/base/parallel.h"

typedef struct {
    const substep_view *view;
    atomic_bool *is_wild;
} gathering;

// Moves one group on, and returns the lanes that are too fast.
INLINED lane_mask advance_group(const substep_view *view, const mpm_body *body, int slot,
                                const stencils *s, const affine_quads *moments,
                                exact_lanes position[3])
{
    const double substep = view->substep, inverse_cell = view->system->model->grid.inverse_cell;
    triple velocity;
    tensor rate;
    lanes unused;
    affine_to_lanes(s, moments, &velocity, &unused, &rate);
    for (int i = 0; i < 3; i++) {
        rate.rows[i] = triple_scale(lanes_splat(4 * inverse_cell), rate.rows[i]);
        for (int part = 0; part < LANE_PARTS; part++)
            position[i].parts[part] = wide_scale_add(
                substep, lanes_widen(velocity.at[i]).parts[part], position[i].parts[part]);
    }
    double *state = view->values.of[PB_STATE];
    const int *index = view->frame->bins.particles + slot;
    for (int i = 0; view->frame->groups && i < 3; i++)
        view->frame->next_velocities[slot / LANES].at[i] = velocity.at[i];
    exact_lanes_write(state + body->position, 3, index, position);
    motion_write(body, state, index, &velocity, &rate);
    return ~(triple_dot(velocity, velocity) *
                 (real)(substep * substep * inverse_cell * inverse_cell) <=
             1);
}

// Each stage runs over a few groups, so that the processor has independent work while it waits.
static bool gather_groups(const substep_view *view, const mpm_body *body, int first_slot, int count,
                          const quad *tile)
{
    const mpm_frame *frame = view->frame;
    const cut_list cuts = frame->cuts;
    const double *state = view->values.of[PB_STATE];
    const int *index = frame->bins.particles + first_slot;
    exact_lanes positions[BATCH][3];
    stencils s[BATCH];
    affine_quads moments[BATCH];
    spare_stencil spare;
    for (int k = 0; k < count; k++) {
        exact_lanes_read(state + body->position, 3, index + LANES * k, positions[k]);
        stencils_find(&view->system->model->grid, positions[k], &s[k]);
    }
    for (int k = 0; k < count; k++) {
        motion_prefetch(body, state, index + LANES * k);
        NOT_UNROLLED
        for (int lane = 0; lane < LANES; lane++)
            stencil_gather(&s[k], lane,
                           nodes_seen(&cuts, first_slot + LANES * k + lane, tile + s[k].first[lane],
                                      frame->values.privates, &spare),
                           &moments[k]);
    }
    lane_mask is_wild = {0};
    for (int k = 0; k < count; k++)
        is_wild |=
            advance_group(view, body, first_slot + LANES * k, &s[k], &moments[k], positions[k]);
    return !lanes_any(is_wild);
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
            for (int done = 0; done < s->count; done += BATCH * LANES)
                if (!gather_groups(job->view, &job->view->system->model->bodies[s->body],
                                   s->first_slot + done, groups_in_use(s->count - done), tile))
                    *job->is_wild = true;
    }
}

bool gather_particles(const substep_view *view)
{
    atomic_bool is_wild = false;
    parallel_for(view->frame->bins.threads, view->frame->bins.block_count, gather_blocks,
                 &(gathering){view, &is_wild});
    return !is_wild;
}
