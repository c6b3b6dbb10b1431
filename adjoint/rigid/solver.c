#include "adjoint/rigid/solver.h"

#include "adjoint/rigid/outputs.h"
#include "src/rigid/health.h"

static pb_status status_of(bool had_memory, const adjoint_context *context)
{
    return had_memory ? PB_OK : error_no_memory(context->error);
}

static void *create(const void *instance, double *parameters_bar, arena *memory)
{
    const rigid_system *system = instance;
    rigid_pass *pass = ARENA_ZEROED(memory, rigid_pass, 1);
    if (!pass) return NULL;
    pass->system = system;
    pass->bar = rigid_system_bar_new(system->model, parameters_bar, memory);
    return memory->failed ? NULL : pass;
}

static void restart(void *adjoint, const bool *wanted)
{
    rigid_pass *pass = adjoint;
    rigid_system_bar_restart(pass->system->model, wanted, &pass->bar);
}

static pb_status after_coupling(void *adjoint, const adjoint_context *context, const void *frame)
{
    rigid_pass *pass = adjoint;
    return status_of(
        substep_advance_adjoint(pass->system, frame, context, &pass->rates_bar, &pass->bar),
        context);
}

static pb_status before_coupling(void *adjoint, const adjoint_context *context, const void *frame)
{
    const rigid_pass *pass = adjoint;
    return status_of(
        substep_accelerate_adjoint(pass->system, frame, context, &pass->rates_bar, &pass->bar),
        context);
}

static pb_status outputs(void *adjoint, const adjoint_context *context, const bool *seeded)
{
    const rigid_pass *pass = adjoint;
    const rigid_model *model = pass->system->model;
    const double *qpos = rigid_state_view(model, context->values.of[PB_STATE]).qpos;
    const rigid_outputs outputs_bar = rigid_outputs_view(model, context->bar.of[PB_OUTPUT]);
    const rigid_inputs inputs = rigid_inputs_view(model, context->values.of[PB_INPUT]);
    const rigid_inputs inputs_bar = rigid_inputs_view(model, context->bar.of[PB_INPUT]);
    TRY(check_rotations(model, qpos, &inputs, context->error));
    return status_of(outputs_adjoint(pass->system, qpos, &inputs, seeded, &outputs_bar,
                                     context->scratch,
                                     rigid_state_view(model, context->bar.of[PB_STATE]).qpos,
                                     &inputs_bar, &pass->bar),
                     context);
}

static pb_status prepare(const void *adjoint, const adjoint_context *context)
{
    const rigid_pass *pass = adjoint;
    return status_of(rigid_system_prepare_adjoint(pass->system, &pass->bar,
                                                  context->bar.of[PB_PARAMETER], context->scratch),
                     context);
}

static pb_status check(const void *adjoint, const adjoint_context *context, double limit)
{
    const rigid_model *model = ((const rigid_pass *)adjoint)->system->model;
    if (state_is_within(model, context->bar.of[PB_STATE], limit)) return PB_OK;
    return error_set(context->error, PB_ERROR_GRADIENT,
                     "the gradient overflows at %s: the motion is too sensitive over so many steps",
                     find_culprit(model, context->bar.of[PB_STATE]).text);
}

const solver_adjoint rigid_adjoint = {.create = create,
                                      .restart = restart,
                                      .after_coupling = after_coupling,
                                      .before_coupling = before_coupling,
                                      .outputs = outputs,
                                      .prepare = prepare,
                                      .check = check};
