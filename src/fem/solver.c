#include "src/fem/solver.h"

#include "src/fem/newton.h"
#include "src/fem/outputs.h"

// [m/s]
static const double DIVERGED_BEYOND = 1e10;

// Mean edges in one explicit substep. That is far beyond the speed of sound in the body.
static const double FARTHEST_EXPLICIT_STEP = 100;

static pb_status create(const void *description, double substep, load_report *report,
                        solver_model *declared)
{
    (void)substep;
    return fem_model_create(description, report, declared);
}

static void *instance_new(const void *data, double *parameters, arena *memory)
{
    (void)parameters;
    return fem_system_new(data, memory);
}

static pb_status prepare(void *instance, const solver_context *context)
{
    return fem_system_prepare(instance, context);
}

static pb_status before_coupling(const void *instance, const solver_context *context, void **result)
{
    fem_frame *frame = *result = ARENA_ARRAY(context->frame, fem_frame, 1);
    if (!frame) return error_no_memory(context->error);
    frame->obstacles = context->obstacles;
    return vertices_show(&((const fem_system *)instance)->vertices, context, &frame->vertices);
}

vec3 *earlier_positions(const vertex_balance *balance, arena *memory)
{
    vec3 *earlier = ARENA_ARRAY(memory, vec3, balance->body->count);
    for (int i = 0; earlier && i < balance->body->count; i++)
        earlier[i] = balance->positions[i] - balance->substep * balance->velocities[i];
    return earlier;
}

static pb_status solve_explicitly(const body_system *own, const vertex_balance *balance,
                                  element_state elements, const solver_context *context)
{
    elements.positions = balance->positions;
    if (own->needs_previous && !(elements.previous = earlier_positions(balance, elements.scratch)))
        return error_no_memory(context->error);
    balance_begin(balance, elements.threads, balance->steps);
    own->body->kind->evaluate(own->elements, &elements, balance->steps, NULL);
    for (size_t i = 0; own->body->law.material && i < (size_t)balance->body->count; i++)
        if (!isfinite(wide_sum(balance->steps[i])))
            return refuse_law_result(own->body, "stress", "vertex", i, context->error);
    balance_solve_explicitly(balance, elements.threads, context->values.of[PB_STATE]);
    return PB_OK;
}

static pb_status solve(const void *instance, const solver_context *context, void *made)
{
    const fem_system *system = instance;
    const fem_frame *frame = made;
    field_values start = context->values;
    start.of[PB_STATE] = (double *)context->start;
    for (int b = 0; b < system->model->vertices.body_count; b++) {
        const body_system *own = &system->bodies[b];
        const arena_mark mark = arena_position(context->scratch);
        const vertex_balance balance =
            vertex_balance_of(&system->vertices, b, &frame->vertices, start, context->substep);
        const element_state elements =
            body_state(own->body, &start, context->substep, context->threads, context->scratch);
        step_problem problem;
        if (is_explicit(own->body))
            TRY(solve_explicitly(own, &balance, elements, context));
        else if (problem_make(own, balance, frame->obstacles, elements, &problem))
            TRY(newton_solve(&problem, context));
        if (context->scratch->failed) return error_no_memory(context->error);
        arena_rewind(context->scratch, mark);
    }
    return PB_OK;
}

static pb_status refuse_speed(const fem_system *system, int b, int vertex,
                              const solver_context *context)
{
    const fem_body *body = &system->model->bodies[b];
    const double stable =
        is_explicit(body)
            ? body->kind->stable_substep(system->bodies[b].elements,
                                         system->vertices.masses + body->vertices->first,
                                         context->scratch)
            : INFINITY;
    if (stable < context->substep && !context->scratch->failed)
        return error_set(context->error, PB_ERROR_DIVERGED,
                         "the simulation diverged at vertex %d of '%s': the substep is %.3g s, and "
                         "%.3g s is stable with these values. Use more substeps, or "
                         "integrator=\"implicit\"",
                         vertex, fem_body_name(body), context->substep, stable);
    return error_set(context->error, PB_ERROR_DIVERGED,
                     "the simulation diverged at vertex %d of '%s': check its velocities, pins and "
                     "loads%s",
                     vertex, fem_body_name(body),
                     is_explicit(body) ? ". Large strains stiffen it, and need more substeps" : "");
}

static pb_status after_coupling(const void *instance, const solver_context *context, void *frame)
{
    const fem_system *system = instance;
    for (int b = 0; b < system->model->vertices.body_count; b++) {
        const fem_body *body = &system->model->bodies[b];
        const double limit = is_explicit(body)
                                 ? FARTHEST_EXPLICIT_STEP * body->vertices->edge / context->substep
                                 : DIVERGED_BEYOND;
        const int vertex =
            vertices_move(body->vertices, &((const fem_frame *)frame)->vertices, context, limit);
        if (vertex >= 0) return refuse_speed(system, b, vertex, context);
    }
    return PB_OK;
}

static pb_status outputs(const void *instance, const solver_context *context, const bool *wanted)
{
    return fem_outputs(instance, context, wanted);
}

static const point_set *points(const void *frame)
{
    return &((const fem_frame *)frame)->vertices.points;
}

// A body that cannot be prepared fails in its first step, with the reason.
static double body_substep(const void *data, const field_values *values, int b)
{
    const fem_body *body = &((const fem_model *)data)->bodies[b];
    double stable;
    return is_explicit(body) && body_try(body, values->of[PB_PARAMETER], &stable, NULL) == PB_OK
               ? stable
               : INFINITY;
}

static double stable_substep(const void *data, const field_values *values)
{
    const fem_model *model = data;
    double least = INFINITY;
    for (int b = 0; b < model->vertices.body_count; b++)
        least = smaller(least, body_substep(data, values, b));
    return least;
}

const solver_type fem_solver = {.create = create,
                                .instance_new = instance_new,
                                .prepare = prepare,
                                .before_coupling = before_coupling,
                                .after_coupling = after_coupling,
                                .outputs = outputs,
                                .points = points,
                                .matter = MATTER_FEM,
                                .solve = solve,
                                .stable_substep = stable_substep,
                                .body_substep = body_substep};
