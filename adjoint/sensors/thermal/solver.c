#include "adjoint/sensors/thermal/solver.h"

#include "adjoint/sensors/thermal/network.h"
#include "src/sensors/thermal/reading.h"

// Writes the cotangents of a part's new temperatures.
static void reading_adjoint(const thermal_model *model, const thermal_part *part,
                            const double *temperatures, const adjoint_context *context,
                            double *temperatures_bar)
{
    double *state_bar = context->bar.of[PB_STATE];
    numbers_copy(temperatures_bar, state_bar + part->temperature, (size_t)part->node_count);
    if (!part->is_grid) return;
    const double lag = context->values.of[PB_PARAMETER][part->lag];
    const double kept = reading_kept(model->timestep, lag);
    double kept_bar = 0, *reading_bar = state_bar + part->reading;
    for (int i = 0; i < part->node_count; i++) {
        kept_bar +=
            reading_bar[i] * (context->values.of[PB_STATE][part->reading + i] - temperatures[i]);
        temperatures_bar[i] += (1 - kept) * reading_bar[i];
        reading_bar[i] *= kept;
    }
    if (kept > 0)
        context->bar.of[PB_PARAMETER][part->lag] += kept_bar * kept * model->timestep / (lag * lag);
}

static pb_status sense(void *adjoint, const adjoint_context *context, const void *frame)
{
    const thermal_model *model = adjoint;
    const double *parameters = context->values.of[PB_PARAMETER], *temperatures = frame;
    double *u = ARENA_ARRAY(context->scratch, double, model->node_count);
    if (!u) return error_no_memory(context->error);
    for (const thermal_part *part = model->parts; part < model->parts + model->part_count; part++)
        reading_adjoint(model, part, temperatures + part->first_node, context,
                        u + part->first_node);

    posed_tree tree;
    posed_tree_bar tree_bar;
    patch_list patches;
    thermal_network network;
    TRY(pose_rigid_again(context, &tree, &tree_bar));
    TRY(patches_find(model, parameters, &tree, context->scratch, &patches, context->error));
    if (!thermal_build(model, parameters, &tree, patches, context->scratch, &network))
        return error_no_memory(context->error);
    thermal_linearize(&network, temperatures);
    thermal_solve(&network, clamp(context->tolerance, 1e-15, 1e-10), u);

    const thermal_balance balance = {temperatures, u};
    thermal_advance_adjoint(&network, balance, context);
    for (const thermal_patch *patch = patches.items; patch < patches.items + patches.count;
         patch++) {
        const thermal_patch_bar bar =
            thermal_patch_adjoint(patch, balance, &tree, &tree_bar, context);
        if (!bar.sites || !patch_adjoint(model, patch, bar, &tree, &tree_bar, context))
            return error_no_memory(context->error);
    }
    pose_rigid_adjoint(context->observed, &tree, &tree_bar);
    return PB_OK;
}

const solver_adjoint thermal_adjoint = {.sense = sense};
