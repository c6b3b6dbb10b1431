#include "adjoint/coupling/solver.h"

#include <math.h>

#include "src/coupling/model.h"

static pb_status outputs(void *adjoint, const adjoint_context *context, const bool *seeded)
{
    (void)seeded;
    const coupler_model *model = adjoint;
    const coupler_view bar = coupler_view_of(model, &context->bar);
    for (int i = 0; i < LOAD_LENGTH * model->carrier_count; i++) bar.loads[i] += bar.shown_loads[i];
    return PB_OK;
}

static bool is_within(const double *values, int count, double limit)
{
    bool holds = true;
    for (int i = 0; i < count; i++) holds &= fabs(values[i]) <= limit;
    return holds;
}

static pb_status overflow(const char *kind, const char *name, pb_error *error)
{
    return error_set(
        error, PB_ERROR_GRADIENT,
        "the gradient overflows at %s '%s': the motion is too sensitive over so many steps", kind,
        name);
}

static pb_status check(const void *adjoint, const adjoint_context *context, double limit)
{
    const coupler_model *model = adjoint;
    const rigid_model *rigid = model->partners.rigid;
    const coupler_view bar = coupler_view_of(model, &context->bar);
    for (int t = 0; t < model->tool_count; t++)
        if (!is_within(bar.positions + 3 * t, 3, limit) || !is_within(bar.quats + 4 * t, 4, limit))
            return overflow("tool", model->tools[t].origin.name, context->error);
    for (int m = 0; m < model->mocap_count; m++)
        if (!is_within(bar.mocap_positions + 3 * m, 3, limit) ||
            !is_within(bar.mocap_quats + 4 * m, 4, limit))
            return overflow("body", rigid->scene->bodies[rigid->mocap_bodies[m]].origin.name,
                            context->error);
    return PB_OK;
}

const solver_adjoint coupling_adjoint = {.outputs = outputs, .check = check};
