// Solids of linear tetrahedra or planar triangles.
#include "src/fem/solid/constants.h"
#include "src/fem/solid/hessian.h"
#include "src/fem/solid/stability.h"
#include "src/fem/solid/stresses.h"

typedef struct {
    solid_source source;
    vec3 *gradient;
    bool wants_potential;
} evaluation;

static double evaluate_chunk(const void *context, int chunk, int first, int end)
{
    (void)chunk;
    const evaluation *job = context;
    solid_batch batch;
    double potential = 0;
    for (int slot = first; slot < end; slot += SOLID_BATCH_SLOTS) {
        solid_batch_read(&batch, job->source, slot, end);
        if (solid_batch_is_damped(&batch)) solid_batch_read_change(&batch);
        solid_rotate(&batch);
        if (job->wants_potential) potential += solid_potential(&batch);
        if (!job->gradient) continue;
        solid_respond(&batch);
        if (solid_batch_is_damped(&batch)) solid_damp(&batch);
        solid_batch_scatter(&batch, batch.stress, job->gradient);
    }
    return potential;
}

static void evaluate(const void *instance, const element_state *state, vec3 *gradient,
                     double *potential)
{
    const evaluation job = {{instance, state}, gradient, potential != NULL};
    const double sum = (gradient ? cell_order_scatter : cell_order_visit)(
        &job.source.instance->layout->order, state->threads, evaluate_chunk, &job);
    if (potential) *potential = sum;
}

static double cancelled_energy(const void *instance)
{
    return ((const solid_instance *)instance)->energy_scale;
}

static bool is_linear(const void *layout)
{
    return ((const solid_layout *)layout)->model == ELASTIC_LINEAR;
}

const element_kind solid_elements = {.create = solid_create,
                                     .instance_new = solid_instance_new,
                                     .prepare = solid_prepare,
                                     .stable_substep = solid_stable_substep,
                                     .evaluate = evaluate,
                                     .cancelled_energy = cancelled_energy,
                                     .add_hessian = solid_add_hessian,
                                     .is_linear = is_linear,
                                     .stresses = solid_stresses};
