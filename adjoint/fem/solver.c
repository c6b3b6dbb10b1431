#include "adjoint/fem/solver.h"

#include "adjoint/fem/newton.h"
#include "adjoint/fem/outputs.h"
#include "src/fem/solver.h"

static const element_adjoint *const kinds[FEM_KIND_COUNT] = {&solid_adjoint, &bar_adjoint,
                                                             &cloth_adjoint};

static void *create(const void *instance, double *parameters_bar, arena *memory)
{
    (void)parameters_bar;
    const fem_system *system = instance;
    const int count = system->model->vertices.body_count;
    const fem_pass pass = {system, vertex_pass_new(&system->vertices, memory),
                           ARENA_ARRAY(memory, body_pass, count)};
    for (int b = 0; !memory->failed && b < count; b++) {
        const body_system *own = &system->bodies[b];
        const element_adjoint *kind = kinds[own->body->description->kind];
        pass.bodies[b] = (body_pass){own, kind, .elements = kind->create(own->elements, memory)};
    }
    return memory->failed ? NULL : arena_copy(memory, &pass, sizeof pass);
}

static void restart(void *adjoint, const bool *wanted)
{
    fem_pass *pass = adjoint;
    vertex_pass_restart(&pass->vertices);
    for (int b = 0; b < pass->system->model->vertices.body_count; b++) {
        body_pass *own = &pass->bodies[b];
        const fem_body *body = own->system->body;
        element_wants wants = {.rest = wanted[body->vertices->rest_field]};
        for (fem_property p = 0; p < FEM_PROPERTY_COUNT; p++)
            wants.of[p] =
                body->description->properties[p].values && wanted[body->property_fields[p]];
        own->wants_damping = wants.of[FEM_DAMPING_BETA] && !body->vertices->is_static;
        own->kind->restart(own->elements, &wants);
    }
}

static pb_status after_coupling(void *adjoint, const adjoint_context *context, const void *frame)
{
    vertices_move_adjoint(&((fem_pass *)adjoint)->vertices, context,
                          &((const fem_frame *)frame)->vertices);
    return PB_OK;
}

static void solve_explicitly_adjoint(const body_pass *pass, const vertex_balance *balance,
                                     element_state elements, const vertex_balance_bar *bar,
                                     const adjoint_context *context)
{
    const vertex_body *body = balance->body;
    element_state_bar elements_bar = {bar->positions, NULL,
                                      activations_bar(pass->system->body, context)};
    balance_divide_adjoint(balance, bar);
    elements.positions = balance->positions;
    if (pass->system->needs_previous || pass->wants_damping) {
        elements.previous = earlier_positions(balance, context->scratch);
        elements_bar.previous = ARENA_ZEROED(context->scratch, vec3, body->count);
        if (context->scratch->failed) return;
    }
    pass->kind->gradient(pass->elements, &elements, bar->residuals, &elements_bar);
    for (size_t i = 0; pass->system->needs_previous && i < (size_t)body->count; i++) {
        bar->positions[i] += elements_bar.previous[i];
        vec3_add_to(bar->fields.of[PB_STATE] + body->velocity + 3 * i,
                    -balance->substep * elements_bar.previous[i]);
    }
}

static pb_status solve(void *adjoint, const adjoint_context *context, const void *recorded)
{
    const fem_pass *pass = adjoint;
    const fem_frame *frame = recorded;
    for (int b = pass->system->model->vertices.body_count - 1; b >= 0; b--) {
        const body_pass *own = &pass->bodies[b];
        const fem_body *body = own->system->body;
        const arena_mark mark = arena_position(context->scratch);
        const vertex_balance balance = vertex_balance_of(
            &pass->system->vertices, b, &frame->vertices, context->values, context->substep);
        const vertex_balance_bar bar =
            vertex_balance_bar_of(&pass->vertices, b, context->bar,
                                  ARENA_ARRAY(context->scratch, vec3, body->vertices->count));
        if (!bar.residuals) return error_no_memory(context->error);
        const element_state elements = body_state(body, &context->values, context->substep,
                                                  context->threads, context->scratch);
        step_problem problem;
        balance_end_adjoint(&balance, &bar);
        if (is_explicit(body))
            solve_explicitly_adjoint(own, &balance, elements, &bar, context);
        else if (problem_make(own->system, balance, frame->obstacles, elements, &problem))
            TRY(newton_solve_adjoint(own, &problem, &bar, context));
        if (context->scratch->failed) return error_no_memory(context->error);
        balance_begin_adjoint(&balance, &bar);
        arena_rewind(context->scratch, mark);
    }
    return PB_OK;
}

static pb_status before_coupling(void *adjoint, const adjoint_context *context, const void *frame)
{
    (void)frame;
    vertices_show_adjoint(&((fem_pass *)adjoint)->vertices, context);
    return PB_OK;
}

static pb_status outputs(void *adjoint, const adjoint_context *context, const bool *seeded)
{
    return fem_outputs_adjoint(adjoint, context, seeded);
}

static pb_status prepare(const void *adjoint, const adjoint_context *context)
{
    const fem_pass *pass = adjoint;
    for (int b = 0; b < pass->system->model->vertices.body_count; b++) {
        const body_pass *own = &pass->bodies[b];
        const fem_body *body = own->system->body;
        const element_parameters parameters =
            body_parameters(body, context->values.of[PB_PARAMETER]);
        const element_parameters bar = body_parameters(body, context->bar.of[PB_PARAMETER]);
        own->kind->prepare(own->elements, &parameters,
                           pass->vertices.masses + body->vertices->first, &bar);
    }
    return PB_OK;
}

static pb_status check(const void *adjoint, const adjoint_context *context, double limit)
{
    return vertex_pass_check(&((const fem_pass *)adjoint)->vertices, context, limit);
}

static const point_set_bar *points(const void *adjoint)
{
    return &((const fem_pass *)adjoint)->vertices.points;
}

const solver_adjoint fem_adjoint = {.create = create,
                                    .restart = restart,
                                    .after_coupling = after_coupling,
                                    .before_coupling = before_coupling,
                                    .outputs = outputs,
                                    .prepare = prepare,
                                    .check = check,
                                    .points = points,
                                    .solve = solve};
