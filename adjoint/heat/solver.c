#include "adjoint/heat/solver.h"

#include "adjoint/heat/system.h"

typedef struct {
    heat_pass *passes;
    int count;
} heat_passes;

static void *create(const void *instance, double *parameters_bar, arena *memory)
{
    (void)parameters_bar;
    const heat_instance *own = instance;
    const heat_passes made = {ARENA_ARRAY(memory, heat_pass, own->count), own->count};
    for (int b = 0; made.passes && b < made.count; b++)
        made.passes[b] = (heat_pass){&own->systems[b],
                                     heat_constants_new(own->systems[b].body, memory), true, true};
    return memory->failed ? NULL : arena_copy(memory, &made, sizeof made);
}

static void restart(void *adjoint, const bool *wanted)
{
    const heat_passes *own = adjoint;
    for (heat_pass *pass = own->passes; pass < own->passes + own->count; pass++) {
        const heat_body *body = pass->system->body;
        heat_constants_clear(body, &pass->bar);
        bool wants[ROLE_COUNT] = {false};
        for (int i = body->first_field; i < body->first_field + body->field_count; i++)
            wants[body->fields[i].info.role] |= wanted[i];
        pass->wants_parameters = wants[PB_PARAMETER];
        pass->wants_inputs = wants[PB_INPUT];
    }
}

static pb_status after_coupling(void *adjoint, const adjoint_context *context, const void *frame)
{
    (void)adjoint, (void)context, (void)frame;
    return PB_OK;
}

static pb_status before_coupling(void *adjoint, const adjoint_context *context, const void *frame)
{
    const heat_passes *own = adjoint;
    const double *changes = frame;
    for (const heat_pass *pass = own->passes; pass < own->passes + own->count; pass++)
        TRY(heat_step_adjoint(pass, context, changes + pass->system->body->temperature));
    return PB_OK;
}

static pb_status outputs(void *adjoint, const adjoint_context *context, const bool *seeded)
{
    const heat_passes *own = adjoint;
    for (int b = 0; b < own->count; b++)
        heat_outputs_adjoint(&own->passes[b], &context->values, seeded, &context->bar);
    return PB_OK;
}

static pb_status prepare(const void *adjoint, const adjoint_context *context)
{
    const heat_passes *own = adjoint;
    for (const heat_pass *pass = own->passes; pass < own->passes + own->count; pass++)
        if (pass->wants_parameters &&
            !heat_assemble_adjoint(pass->system->body, context->values.of[PB_PARAMETER],
                                   context->substep, pass->bar, context->scratch,
                                   context->bar.of[PB_PARAMETER]))
            return error_no_memory(context->error);
    return PB_OK;
}

static pb_status check(const void *adjoint, const adjoint_context *context, double limit)
{
    const heat_passes *own = adjoint;
    for (int b = 0; b < own->count; b++) {
        const heat_body *body = own->passes[b].system->body;
        for (int i = 0; i < body->node_count; i++)
            if (!(fabs(context->bar.of[PB_STATE][body->temperature + i]) <= limit))
                return error_set(context->error, PB_ERROR_GRADIENT,
                                 "the gradient overflows at node %d of '%s'", i, heat_name(body));
    }
    return PB_OK;
}

const solver_adjoint heat_adjoint = {.create = create,
                                     .restart = restart,
                                     .after_coupling = after_coupling,
                                     .before_coupling = before_coupling,
                                     .outputs = outputs,
                                     .prepare = prepare,
                                     .check = check};
