#include "src/sensors/thermal/solver.h"

#include "src/rigid/solver.h"
#include "src/sensors/thermal/network.h"
#include "src/sensors/thermal/reading.h"

static void *instance_new(const void *data, double *parameters, arena *memory)
{
    (void)parameters;
    return arena_copy(memory, data, sizeof(thermal_model));
}

static pb_status prepare(void *instance, const solver_context *context)
{
    const thermal_model *model = instance;
    for (const thermal_part *part = model->parts; part < model->parts + model->part_count; part++)
        for (int k = THERMAL_CONDUCTIVITY;
             k <= (part->is_held ? THERMAL_CONDUCTIVITY : THERMAL_CAPACITY); k++)
            if (!(context->values.of[PB_PARAMETER][part->properties[k]] > 0))
                return error_set(context->error, PB_ERROR_ARGUMENT,
                                 "the thermal %s of '%s' must be above 0",
                                 thermal_properties[k].name, part->name);
    return PB_OK;
}

// The frame is the nodes' new temperatures.
static pb_status sense(const void *instance, const solver_context *context, void **frame)
{
    const thermal_model *model = instance;
    const double *parameters = context->values.of[PB_PARAMETER];
    double *temperatures = *frame = ARENA_ARRAY(context->frame, double, model->node_count);
    if (!temperatures) return error_no_memory(context->error);
    posed_tree tree;
    patch_list patches;
    thermal_network network;
    TRY(pose_rigid(context->observed, context->scratch, &tree, context->error));
    TRY(patches_find(model, parameters, &tree, context->scratch, &patches, context->error));
    if (!thermal_build(model, parameters, &tree, patches, context->scratch, &network))
        return error_no_memory(context->error);
    TRY(thermal_advance(&network, context, temperatures));

    double *state = context->values.of[PB_STATE];
    for (const thermal_part *part = model->parts; part < model->parts + model->part_count; part++) {
        const double *own = temperatures + part->first_node;
        numbers_copy(state + part->temperature, own, (size_t)part->node_count);
        if (!part->is_grid) continue;
        const double kept = reading_kept(model->timestep, parameters[part->lag]);
        for (int i = 0; i < part->node_count; i++)
            state[part->reading + i] = own[i] + kept * (context->start[part->reading + i] - own[i]);
    }
    return PB_OK;
}

const solver_type thermal_solver = {.attach = thermal_model_create,
                                    .instance_new = instance_new,
                                    .prepare = prepare,
                                    .sense = sense,
                                    .observes = &rigid_solver};
