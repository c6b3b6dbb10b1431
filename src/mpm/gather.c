#include "src/mpm/gather.h"

#include <stdatomic.h>

#include "src/base/parallel.h"

typedef struct {
    const substep_view *view;
    atomic_bool *is_wild;
} gathering;

// v = mean, C = (4 / dx) moments, and x moves by h v.
INLINED void particle_advance(const body_rows *rows, size_t row, double substep, real scale,
                              const stack_sums *sums, int part)
{
    const vec3 velocity = quad_widen(stack_part(&sums->mean, part));
    vec3 rate[3];
    for (int axis = 0; axis < 3; axis++)
        rate[axis] = quad_widen(scale * stack_part(&sums->moments[axis], part));
    double *position = rows->position + 3 * row;
    three_store(position, wide_scale_add(substep, velocity, three_load(position)));
    three_store(rows->velocity + 3 * row, velocity);
    columns_store(rows->rate + 9 * row, rate);
}

// For one batch. Returns whether all are slow enough.
static bool gather_batch(const substep_view *view, const placed_block *block,
                         const body_rows *shared, int first_slot, int count, gather_source *nodes)
{
    const body_rows rows = *shared;
    const lattice *grid = &view->system->model->grid;
    const int *particles = view->frame->bins.particles + first_slot, group_count = groups_of(count);
    stencils s;
    for (int k = 0; k < group_count; k++) {
        exact_lanes position[3];
        exact_lanes_read(rows.position, 3, lane_rows_at(particles + LANES * k), position);
        stencils_find(block, position, k, &s);
    }

    // The particles follow a few stacks behind the sums, whose arithmetic then hides their stores.
    enum { LAG = 2 };
    const double substep = view->substep, fastest = grid->cell / substep;
    const real scale = (real)(4 * grid->inverse_cell);
    lanes *recorded =
        view->frame->groups ? view->frame->next_velocities + first_slot / LANE_PARTS : NULL;
    stack_sums sums[BATCH_STACKS];
    stencils_divert(&view->frame->cuts, first_slot, group_count, &s, nodes, 1);
    const row_lookahead ahead = lookahead_of(&rows, particles);
    NOT_UNROLLED
    for (int n = 0; n < STACKS * group_count + LAG; n++) {
        if (n < STACKS * group_count) sums[n] = stack_gather(&s, n, stack_locate(nodes, &s, n));
        if (n < LAG) continue;
        if (recorded) lanes_stream(&recorded[n - LAG], sums[n - LAG].mean);
        for (int part = 0; part < LANE_PARTS; part++) {
            const int p = stack_particle(n - LAG, part);
            rows_prefetch(&ahead, p, false);
            if (p < count)
                particle_advance(&rows, (unsigned)particles[p], substep, scale, &sums[n - LAG],
                                 part);
        }
    }

    lane_mask is_slow = lanes_splat(fastest) > 0;
    for (int k = 0; k < group_count; k++) {
        lanes squares[STACKS];
        for (int n = 0; n < STACKS; n++)
            squares[n] = sums[STACKS * k + n].mean * sums[STACKS * k + n].mean;
        is_slow &= stacks_sum(squares) <= lanes_splat(fastest * fastest);
    }
    return !lanes_any(~is_slow);
}

static void gather_blocks(const void *context, int first, int end)
{
    const gathering *job = context;
    const mpm_frame *frame = job->view->frame;
    const mpm_model *model = job->view->system->model;
    gather_source nodes;
    nodes.privates = frame->values.privates;
    for (const particle_block *block = frame->bins.blocks + first; block < frame->bins.blocks + end;
         block++) {
        const placed_block place = block_placed(&model->grid, block->key);
        tile_fetch(block, &frame->values, nodes.nodes);
        EACH_SEGMENT (s, &frame->bins, block) {
            const body_rows rows =
                body_rows_in(&model->bodies[s->body], job->view->values.of[PB_STATE]);
            for (int done = 0; done < s->count; done += BATCH_LANES)
                if (!gather_batch(job->view, &place, &rows, s->first_slot + done,
                                  batch_share(s->count - done), &nodes))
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
