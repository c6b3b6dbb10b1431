#include "adjoint/fem/cloth/cloth.h"

static void *create(const void *instance, arena *memory)
{
    const cloth_instance *cloth = instance;
    const cloth_layout *layout = cloth->layout;
    const int batches = layout->order.slot_count / LANES;
    cloth_pass *pass = ARENA_ARRAY(memory, cloth_pass, 1);
    if (!pass) return NULL;
    *pass = (cloth_pass){
        .cloth = cloth,
        .rest = ARENA_ZEROED(memory, vec3, layout->vertex_count),
        .volumes = ARENA_ZEROED(memory, double, layout->order.count),
        .membranes = ARENA_ZEROED(memory, membrane_cotangents, batches),
        .bendings = cloth->bendings ? ARENA_ZEROED(memory, bending_cotangents, batches) : NULL};
    const bool has_room =
        pass->rest && pass->volumes && pass->membranes && (pass->bendings || !cloth->bendings);
    return has_room ? pass : NULL;
}

static void restart(void *context, const element_wants *wants)
{
    cloth_pass *pass = context;
    const cloth_layout *layout = pass->cloth->layout;
    const size_t batches = (size_t)layout->order.slot_count / LANES;
    pass->wants_beta = wants->of[FEM_DAMPING_BETA];
    pass->wants_constants = wants->rest;
    for (int property = 0; property < FEM_PROPERTY_COUNT; property++)
        pass->wants_constants |= wants->of[property] && property != FEM_DENSITY;
    memset(pass->rest, 0, sizeof *pass->rest * (size_t)layout->vertex_count);
    memset(pass->volumes, 0, sizeof *pass->volumes * (size_t)layout->order.count);
    memset(pass->membranes, 0, sizeof *pass->membranes * batches);
    if (pass->bendings) memset(pass->bendings, 0, sizeof *pass->bendings * batches);
}

typedef struct {
    const cloth_pass *pass;
    element_state state;
    const element_state_bar *state_bar;
    const vec3 *gradient_bar;
    double potential_bar;
} reversal;

INLINED void bending_adjoint(const reversal *job, int slot, const cloth_batch *batch,
                             const patch *z, patch *x_bar, patch *y_bar, bool is_damped)
{
    const bending_response *bending = &batch->bending;
    bending_cotangents *bar = bending_bar_at(job->pass, slot);
    const triple moments_bar = bending_pull_adjoint(&batch->pose, bending->moments, z, x_bar);
    const triple sum_bar =
        tensor_apply(&job->pass->cloth->bendings[slot / LANES].stiffness, moments_bar);
    stiffness_adjoint(moments_bar, triple_scale_add(batch->drag, bending->changes, bending->angles),
                      bar);
    angles_adjoint(&batch->pose, triple_scale(1 + batch->drag, sum_bar), x_bar, bar);
    if (!is_damped) return;
    angles_adjoint(&batch->pose_before, triple_scale(-batch->drag, sum_bar), y_bar, bar);
    if (bar)
        job->pass->membranes[slot / LANES].constants.beta +=
            (real)damping_rate(&job->state) * triple_dot(sum_bar, bending->changes);
}

INLINED void reverse_slots(const reversal *job, int first, int end, int size, bool is_damped)
{
    const cloth_instance *cloth = job->pass->cloth;
    const element_state_bar *state_bar = job->state_bar;
    for (int slot = first; slot < end; slot += LANES) {
        const membrane_constants *membrane = &cloth->membranes[slot / LANES];
        membrane_cotangents *bar = membrane_bar_at(job->pass, slot);
        cloth_batch batch;
        cloth_respond(cloth, &job->state, slot, &batch, size, is_damped);
        patch z, x_bar, y_bar;
        patch_clear(&x_bar, size);
        patch_clear(&y_bar, size);
        patch_read(job->gradient_bar, batch.corners, size, &z);
        if (size == PATCH) bending_adjoint(job, slot, &batch, &z, &x_bar, &y_bar, is_damped);
        const symmetric_pair w =
            membrane_adjoint(membrane, &batch.membrane, &batch.now, &z, &x_bar, bar);
        if (is_damped)
            membrane_damping_adjoint(membrane, &batch.membrane, (real)damping_rate(&job->state), w,
                                     &batch.now, &batch.before, &x_bar, &y_bar, bar);
        if (state_bar->positions) patch_add_to(state_bar->positions, batch.corners, size, &x_bar);
        if (is_damped && state_bar->previous)
            patch_add_to(state_bar->previous, batch.corners, size, &y_bar);
    }
}

static double reverse_chunk(const void *context, int chunk, int first, int end)
{
    const reversal *job = context;
    (void)chunk;
    CLOTH_CASES(job->pass->cloth->layout->size, job->state.previous, reverse_slots, job, first,
                end);
    return 0;
}

// Beta has a gradient where it is zero too.
static void gradient_adjoint(void *context, const element_state *state, const vec3 *gradient_bar,
                             const element_state_bar *state_bar)
{
    const cloth_pass *pass = context;
    const reversal job = {pass, pass->wants_beta ? *state : cloth_state(pass->cloth, state),
                          state_bar, .gradient_bar = gradient_bar};
    cell_order_scatter(&pass->cloth->layout->order, state->threads, reverse_chunk, &job);
}

static double reverse_potential_chunk(const void *context, int chunk, int first, int end)
{
    const reversal *job = context;
    const cloth_instance *cloth = job->pass->cloth;
    const lanes potential_bar = lanes_splat(job->potential_bar);
    (void)chunk;
    for (int slot = first; slot < end; slot += LANES) {
        cloth_batch batch;
        patch x_bar = {0};
        cloth_respond_once(cloth, &job->state, slot, &batch);
        membrane_potential_adjoint(&cloth->membranes[slot / LANES], &batch.membrane, potential_bar,
                                   &batch.now, &x_bar, membrane_bar_at(job->pass, slot));
        if (cloth->bendings) {
            bending_cotangents *bar = bending_bar_at(job->pass, slot);
            const triple angles = batch.bending.angles;
            stiffness_adjoint(triple_scale((real)0.5 * potential_bar, angles), angles, bar);
            angles_adjoint(&batch.pose, triple_scale(potential_bar, batch.bending.moments), &x_bar,
                           bar);
        }
        if (job->state_bar->positions)
            patch_add_once(job->state_bar->positions, batch.corners, cloth->layout->size, &x_bar);
    }
    return 0;
}

static void potential_adjoint(void *context, const element_state *state, double potential_bar,
                              const element_state_bar *state_bar)
{
    const cloth_pass *pass = context;
    const reversal job = {
        pass, {.positions = state->positions}, state_bar, .potential_bar = potential_bar};
    cell_order_scatter(&pass->cloth->layout->order, state->threads, reverse_potential_chunk, &job);
}

const element_adjoint cloth_adjoint = {create,
                                       restart,
                                       gradient_adjoint,
                                       potential_adjoint,
                                       cloth_stresses_adjoint,
                                       cloth_prepare_adjoint};
