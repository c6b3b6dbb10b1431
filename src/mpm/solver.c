// Moving least squares MPM (Hu and others, 2018), as the engine sees it.
#include "src/mpm/solver.h"
#include "src/mpm/gather.h"
#include "src/mpm/law.h"
#include "src/mpm/nodes.h"
#include "src/mpm/scatter.h"
#include "src/mpm/stability.h"

static pb_status create(const void *description, double substep, load_report *report,
                        solver_model *declared)
{
    (void)substep;
    return mpm_model_create(description, report, declared);
}

static void *instance_new(const void *data, double *parameters, arena *memory)
{
    (void)parameters;
    const mpm_system system = {data, constant_rows_new(data, memory)};
    return arena_copy(memory, &system, sizeof system);
}

static pb_status prepare(void *instance, const solver_context *context)
{
    return mpm_system_prepare(instance, context);
}

static pb_status before_coupling(const void *instance, const solver_context *context, void **result)
{
    const mpm_system *system = instance;
    mpm_frame *frame = *result = ARENA_ZEROED(context->frame, mpm_frame, 1);
    if (!frame) return refuse_memory(system->model, context->error);
    particle_bins *bins = &frame->bins;
    TRY(bins_sort(system->model, context, bins));
    if (!grid_build(system->model, context, bins, &frame->grid) ||
        !cuts_find(system->model, context, bins, &frame->cuts) ||
        !grid_values_new(bins, &frame->grid, frame->cuts.count, context->scratch, &frame->values) ||
        (context->is_recorded && !frame_make_record(frame, context->frame)))
        return refuse_memory(system->model, context->error);
    const substep_view view = {system, frame, context->values, context->substep, context->around};
    if (!scatter_particles(&view)) return refuse_law(system, context);
    return nodes_show(&view, frame, context->frame) ? PB_OK
                                                    : refuse_memory(system->model, context->error);
}

static pb_status after_coupling(const void *instance, const solver_context *context, void *frame)
{
    const substep_view view = {instance, frame, context->values, context->substep, context->around};
    nodes_settle(&view, &view.frame->values);
    return gather_particles(&view) ? PB_OK : refuse_speed(view.system->model, context);
}

static pb_status outputs(const void *instance, const solver_context *context, const bool *wanted)
{
    const mpm_system *system = instance;
    for (int b = 0; b < system->model->body_count; b++) {
        const particle_body *body = &system->model->bodies[b].loose;
        particle_outputs(body, body_masses(system, b), context, wanted);
        if (marks_particle_sums(body, wanted))
            context->values.of[PB_OUTPUT][body->kinetic_energy] *= pow(system->model->grid.cell, 3);
    }
    return PB_OK;
}

static const point_set *points(const void *frame)
{
    return &((const mpm_frame *)frame)->points;
}

static double stable_substep(const void *data, const field_values *values)
{
    return mpm_stable_substep(data, values);
}

static void recall(const void *instance, const void *frame, double *state)
{
    frame_recall(((const mpm_system *)instance)->model, frame, state);
}

const solver_type mpm_solver = {.create = create,
                                .instance_new = instance_new,
                                .prepare = prepare,
                                .before_coupling = before_coupling,
                                .after_coupling = after_coupling,
                                .outputs = outputs,
                                .points = points,
                                .matter = MATTER_MPM,
                                .stable_substep = stable_substep,
                                .body_substep = mpm_body_substep,
                                .recall = recall};
