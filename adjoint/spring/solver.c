#include "adjoint/spring/solver.h"

#include "adjoint/spring/law.h"
#include "adjoint/spring/step.h"
#include "adjoint/spring/system.h"
#include "adjoint/vertices/outputs.h"

static void *create(const void *instance, double *parameters_bar, arena *memory)
{
    (void)parameters_bar;
    const spring_system *system = instance;
    const spring_pass pass = {system, vertex_pass_new(&system->vertices, memory),
                              network_rooms_new(system->model, memory)};
    return memory->failed ? NULL : arena_copy(memory, &pass, sizeof pass);
}

static void restart(void *adjoint, const bool *wanted)
{
    (void)wanted;
    spring_pass *pass = adjoint;
    const spring_model *model = pass->system->model;
    vertex_pass_restart(&pass->vertices);
    for (int b = 0; b < model->set.body_count; b++)
        memset(pass->rooms[b].springs, 0, sizeof(spring) * (size_t)model->networks[b].order.count);
}

static pb_status after_coupling(void *adjoint, const adjoint_context *context, const void *frame)
{
    vertices_move_adjoint(&((spring_pass *)adjoint)->vertices, context, frame);
    return PB_OK;
}

static pb_status solve(void *adjoint, const adjoint_context *context, const void *frame)
{
    const spring_pass *pass = adjoint;
    const spring_system *system = pass->system;
    for (int b = 0; b < system->model->set.body_count; b++) {
        const network *net = &system->model->networks[b];
        vec3 *residuals = ARENA_ARRAY(context->scratch, vec3, net->body->count);
        if (!residuals) return error_no_memory(context->error);
        const vertex_balance balance =
            vertex_balance_of(&system->vertices, b, frame, context->values, context->substep);
        const vertex_balance_bar bar =
            vertex_balance_bar_of(&pass->vertices, b, context->bar, residuals);
        TRY(network_step_adjoint(net, system->rooms[b].springs, &pass->rooms[b], &balance, &bar,
                                 context));
    }
    return PB_OK;
}

static pb_status before_coupling(void *adjoint, const adjoint_context *context, const void *frame)
{
    (void)frame;
    vertices_show_adjoint(&((spring_pass *)adjoint)->vertices, context);
    return PB_OK;
}

static void energy_and_tension_adjoint(const network *net, const spring *springs,
                                       const adjoint_context *context, spring *springs_bar)
{
    const double *state = context->values.of[PB_STATE], *outputs_bar = context->bar.of[PB_OUTPUT];
    double *state_bar = context->bar.of[PB_STATE];
    for (int slot = 0; slot < net->order.count; slot++) {
        const int i = net->order.cliques[slot];
        const spring_line line = spring_line_of(spring_span(net, state + net->body->position, i));
        spring_ends_bar bar = {0};
        spring_energy_adjoint(springs[slot], line, outputs_bar[net->energy], &springs_bar[slot],
                              &bar);
        spring_tension_adjoint(springs[slot], line,
                               spring_span(net, state + net->body->velocity, i),
                               outputs_bar[net->tension + (size_t)i], &springs_bar[slot], &bar);
        spring_span_adjoint(net, i, bar.span, state_bar + net->body->position);
        spring_span_adjoint(net, i, bar.motion, state_bar + net->body->velocity);
    }
}

static pb_status outputs(void *adjoint, const adjoint_context *context, const bool *seeded)
{
    const spring_pass *pass = adjoint;
    const spring_model *model = pass->system->model;
    vertex_outputs_adjoint(&pass->vertices, context, seeded);
    for (int b = 0; b < model->set.body_count; b++) {
        const network *net = &model->networks[b];
        if (seeded[net->energy_field] || seeded[net->energy_field + 1])
            energy_and_tension_adjoint(net, pass->system->rooms[b].springs, context,
                                       pass->rooms[b].springs);
    }
    return PB_OK;
}

static pb_status prepare(const void *adjoint, const adjoint_context *context)
{
    spring_system_prepare_adjoint(adjoint, context);
    return PB_OK;
}

static pb_status check(const void *adjoint, const adjoint_context *context, double limit)
{
    return vertex_pass_check(&((const spring_pass *)adjoint)->vertices, context, limit);
}

static const point_set_bar *points(const void *adjoint)
{
    return &((const spring_pass *)adjoint)->vertices.points;
}

const solver_adjoint spring_adjoint = {.create = create,
                                       .restart = restart,
                                       .after_coupling = after_coupling,
                                       .before_coupling = before_coupling,
                                       .outputs = outputs,
                                       .prepare = prepare,
                                       .check = check,
                                       .points = points,
                                       .solve = solve};
