#include "src/fem/cloth/cloth.h"

void cloth_respond_once(const cloth_instance *cloth, const element_state *state, int slot,
                        cloth_batch *batch)
{
    CLOTH_CASES(cloth->layout->size, state->previous, cloth_respond, cloth, state, slot, batch);
}

void patch_add_once(vec3 *vectors, const int *corners, int size, const patch *forces)
{
    if (size == TRIANGLE)
        patch_add_to(vectors, corners, TRIANGLE, forces);
    else
        patch_add_to(vectors, corners, PATCH, forces);
}

typedef struct {
    const cloth_instance *cloth;
    element_state state;
    vec3 *gradient;
    bool wants_potential;
} evaluation;

INLINED double evaluate_slots(const evaluation *job, int first, int end, int size, bool is_damped)
{
    const cloth_instance *cloth = job->cloth;
    double sum = 0;
    for (int slot = first; slot < end; slot += LANES) {
        const membrane_constants *membrane = &cloth->membranes[slot / LANES];
        cloth_batch batch;
        cloth_respond(cloth, &job->state, slot, &batch, size, is_damped);
        if (job->wants_potential) {
            lanes potential = membrane_potential(membrane, &batch.membrane, batch.drag);
            if (size == PATCH)
                potential +=
                    bending_potential(&cloth->bendings[slot / LANES], &batch.bending, batch.drag);
            sum += lanes_sum(potential);
        }
        if (!job->gradient) continue;
        patch forces;
        patch_clear(&forces, size);
        membrane_pull(along_edges(membrane, batch.membrane.stress), &batch.now, &forces);
        if (size == PATCH) bending_pull(&batch.pose, batch.bending.moments, &forces);
        patch_add_to(job->gradient, batch.corners, size, &forces);
    }
    return sum;
}

static double evaluate_chunk(const void *context, int chunk, int first, int end)
{
    const evaluation *job = context;
    (void)chunk;
    return CLOTH_CASES(job->cloth->layout->size, job->state.previous, evaluate_slots, job, first,
                       end);
}

static void evaluate(const void *instance, const element_state *state, vec3 *gradient,
                     double *potential)
{
    const cloth_instance *cloth = instance;
    const evaluation job = {cloth, cloth_state(cloth, state), gradient, potential != NULL};
    const double sum =
        cell_order_scatter(&cloth->layout->order, state->threads, evaluate_chunk, &job);
    if (potential) *potential = sum;
}

static bool is_linear(const void *layout)
{
    (void)layout;
    return false;
}

const element_kind cloth_elements = {
    cloth_create, cloth_instance_new, cloth_prepare, cloth_stable_substep,
    evaluate,     cloth_add_hessian,  is_linear,     .stresses = cloth_stresses};
