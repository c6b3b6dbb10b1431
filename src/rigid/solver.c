#include "src/rigid/solver.h"

#include "src/rigid/health.h"
#include "src/rigid/outputs.h"
#include "src/rigid/settle.h"
#include "src/rigid/substep.h"

// Checks the file's own parameters, and completes those that need the scene posed.
static pb_status settle_parameters(const rigid_model *model, double *parameters, arena *scratch,
                                   load_report *report)
{
    pb_error error;
    rigid_system *system = rigid_system_new(model, parameters, scratch);
    if (system) system->is_settling = true;
    pb_status status = system ? rigid_system_prepare(system, scratch, &error) : PB_ERROR_MEMORY;
    if (status == PB_OK && !parameters_settle(system, scratch)) status = PB_ERROR_MEMORY;
    if (status == PB_ERROR_MEMORY) return error_no_memory(report->error);
    if (status == PB_OK) return PB_OK;
    const int body = system->faulty_body;
    return report_error(report, model->scene->bodies[body].origin, "%s", error.message);
}

static pb_status create(const void *description, double substep, load_report *report,
                        solver_model *declared)
{
    rigid_model *model = rigid_model_new(description, substep, report->memory);
    if (!model || !rigid_declare_fields(model, report->memory, declared))
        return error_no_memory(report->error);
    TRY(meshes_build(model, report));
    arena scratch = {0};
    const pb_status status =
        settle_parameters(model, declared->initial.of[PB_PARAMETER], &scratch, report);
    arena_free(&scratch);
    return status;
}

static void *instance_new(const void *data, double *parameters, arena *memory)
{
    return rigid_system_new(data, parameters, memory);
}

static pb_status prepare(void *instance, const solver_context *context)
{
    return rigid_system_prepare(instance, context->scratch, context->error);
}

static pb_status before_coupling(const void *instance, const solver_context *context, void **frame)
{
    rigid_frame *made = NULL;
    const pb_status status = substep_accelerate(instance, context, &made);
    *frame = made;
    return status;
}

static pb_status after_coupling(const void *instance, const solver_context *context, void *frame)
{
    return substep_advance(instance, context, frame);
}

static pb_status outputs(const void *instance, const solver_context *context, const bool *wanted)
{
    const rigid_system *system = instance;
    const double *qpos = rigid_state_view(system->model, context->values.of[PB_STATE]).qpos;
    const rigid_outputs view = rigid_outputs_view(system->model, context->values.of[PB_OUTPUT]);
    const rigid_inputs inputs = rigid_inputs_view(system->model, context->values.of[PB_INPUT]);
    TRY(check_rotations(system->model, qpos, &inputs, context->error));
    return outputs_compute(system, qpos, &inputs, wanted, context->scratch, &view)
               ? PB_OK
               : error_no_memory(context->error);
}

const solver_type rigid_solver = {.create = create,
                                  .instance_new = instance_new,
                                  .prepare = prepare,
                                  .before_coupling = before_coupling,
                                  .after_coupling = after_coupling,
                                  .outputs = outputs};
