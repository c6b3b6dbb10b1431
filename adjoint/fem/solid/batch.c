#include "adjoint/fem/solid/batch.h"

INLINED void add_constant(solid_pass *pass, int which, int chunk, const solid_batch *batch, int k,
                          lanes value)
{
    exact_lanes *sum =
        &pass->constants[which][batch->layout->varies[which] ? batch->slot / LANES + k : chunk];
    for (int part = 0; part < LANE_PARTS; part++)
        sum->parts[part] += lanes_widen(value).parts[part];
}

// The results are linear in the weight.
INLINED lanes weight_bar(const solid_batch *batch, const solid_batch_bar *bar, int k)
{
    lanes elastic = solid_batch_constant(batch, k, SOLID_MU) * bar->mu[k] +
                    solid_batch_constant(batch, k, SOLID_LAMBDA) * bar->lambda[k];
    if (batch->instance->law.fields) elastic += bar->other_weight[k];
    if (!batch->layout->groups) return elastic;
    return elastic + solid_batch_constant(batch, k, SOLID_YOUNG) *
                         solid_batch_activation(batch, k) * bar->tension[k];
}

static void return_muscles(const solid_return *to, int chunk, const solid_batch *batch,
                           const solid_batch_bar *bar)
{
    solid_pass *pass = to->pass;
    for (int k = 0; k < batch->count; k++) {
        if (to->bar->activations)
            pass->activations[batch->slot / LANES + k] =
                solid_batch_weighted(batch, k, SOLID_YOUNG) * bar->tension[k];
        if (pass->is_wanted[SOLID_YOUNG])
            add_constant(pass, SOLID_YOUNG, chunk, batch, k,
                         batch->weight[k] * solid_batch_activation(batch, k) * bar->tension[k]);
        for (int axis = 0; pass->is_wanted[SOLID_FIBRE] && axis < 3; axis++)
            add_constant(pass, SOLID_FIBRE + axis, chunk, batch, k, bar->fibre[k].at[axis]);
    }
}

static void return_constants(solid_pass *pass, solid_result result, int chunk,
                             const solid_batch *batch, const solid_batch_bar *bar)
{
    for (int k = 0; pass->is_wanted[SOLID_MU] && k < batch->count; k++) {
        add_constant(pass, SOLID_MU, chunk, batch, k, batch->weight[k] * bar->mu[k]);
        add_constant(pass, SOLID_LAMBDA, chunk, batch, k, batch->weight[k] * bar->lambda[k]);
    }
    if (result == OF_STRESSES) return;
    for (int k = 0; pass->is_wanted[SOLID_THICKNESS] && k < batch->count; k++)
        add_constant(pass, SOLID_THICKNESS, chunk, batch, k,
                     batch->extent[k] * weight_bar(batch, bar, k));
    if (result == OF_POTENTIAL || !batch->state->previous) return;
    for (int k = 0; pass->is_wanted[SOLID_BETA] && k < batch->count; k++)
        add_constant(pass, SOLID_BETA, chunk, batch, k, batch->weight[k] * bar->beta[k]);
}

// A move of the rest positions with the gradient G changes the volume by V tr G, and any gradient A
// of values at the vertices by -A G. So the rest's cotangent is a scatter like the force's, of
// Eshelby's stress V V_bar I - sum of A^T A_bar.
static void return_rest(solid_pass *pass, solid_result result, const solid_batch *batch,
                        const solid_batch_bar *bar)
{
    tensor matrices[SOLID_BATCH];
    for (int k = 0; k < batch->count; k++) {
        tensor f = solid_batch_deformation(batch, k);
        tensor sum = tensor_transposed_times(&f, &bar->displacement[k]);
        if (result == OF_GRADIENT) {
            const tensor turned = tensor_transpose(&bar->stress[k]);
            tensor_add_product(&sum, &turned, &batch->stress[k]);
        }
        if (result == OF_GRADIENT && solid_batch_is_damped(batch)) {
            tensor_accumulate(&f, lanes_splat(-1), &batch->change[k]);
            const tensor turned = tensor_transpose(&f);
            tensor_add_product(&sum, &turned, &bar->previous[k]);
        }
        if (result != OF_STRESSES)
            tensor_set(&sum, tensor_shift(&sum, -batch->weight[k] * weight_bar(batch, bar, k)));
        tensor_set(&matrices[k], tensor_scale(lanes_splat(-1), &sum));
    }
    solid_batch_scatter(batch, matrices, pass->rest);
}

void solid_batch_return(const solid_return *to, solid_result result, int chunk,
                        const solid_batch *batch, const solid_batch_bar *bar)
{
    if (to->bar->positions) solid_batch_scatter(batch, bar->displacement, to->bar->positions);
    if (result == OF_GRADIENT && solid_batch_is_damped(batch) && to->bar->previous)
        solid_batch_scatter(batch, bar->previous, to->bar->previous);
    return_constants(to->pass, result, chunk, batch, bar);
    if (batch->layout->groups) return_muscles(to, chunk, batch, bar);
    if (to->pass->wants.rest) return_rest(to->pass, result, batch, bar);
}

void solid_return_all(const solid_return *to, cell_work *work, const void *context)
{
    const solid_layout *layout = to->source.instance->layout;
    cell_order_scatter(&layout->order, to->source.state->threads, work, context);
    if (!layout->groups || !to->bar->activations) return;
    // Neighbours mostly share a group, and their sum then stays in a register.
    for (int slot = 0; slot < layout->order.count;) {
        const int group = layout->groups[slot];
        double sum = 0;
        for (; slot < layout->order.count && layout->groups[slot] == group; slot++)
            sum += to->pass->activations[slot / LANES][slot % LANES];
        if (group >= 0) to->bar->activations[group] += sum;
    }
}
