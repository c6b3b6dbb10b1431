#include "src/coupling/solver.h"

#include "src/coupling/model.h"

static void *instance_new(const void *data, double *parameters, arena *memory)
{
    (void)parameters;
    return arena_copy(memory, data, sizeof(coupler_model));
}

static pb_status prepare(void *instance, const solver_context *context)
{
    const coupler_model *model = instance;
    const double *size = coupler_view_of(model, &context->values).sizes;
    for (int t = 0; t < model->tool_count; t++, size += 3) {
        const tool_description *tool = &model->tools[t];
        const bool is_mesh = tool->type == SHAPE_MESH;
        if ((is_mesh || tool->type == SHAPE_ELLIPSOID) && size[0] * size[1] * size[2] == 0)
            return error_set(context->error, PB_ERROR_ARGUMENT, "%s.%s makes the %s flat",
                             tool->origin.name, is_mesh ? "scale" : "size", shape_name(tool->type));
    }
    return PB_OK;
}

static pb_status outputs(const void *instance, const solver_context *context, const bool *wanted)
{
    (void)wanted;
    const coupler_model *model = instance;
    const coupler_view view = coupler_view_of(model, &context->values);
    numbers_copy(view.shown_loads, view.loads, LOAD_LENGTH * (size_t)model->carrier_count);
    return PB_OK;
}

const solver_type coupling_solver = {
    .instance_new = instance_new, .prepare = prepare, .outputs = outputs};
