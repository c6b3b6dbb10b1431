#include "adjoint/fem/newton.h"

#include "adjoint/fem/contact.h"

static penalty_bar touch_bar_of(const touch_walk *walk, const vertex_balance_bar *bar,
                                const adjoint_context *context)
{
    return (penalty_bar){&context->obstacles->items[walk->obstacle],
                         &context->obstacles->carriers[walk->target->carrier],
                         context->bar.of[PB_PARAMETER] +
                             walk->problem->system->body->contact_stiffness,
                         &bar->positions[walk->vertex]};
}

static vec3 walk_adjoint(const touch_walk *walk, vec3 gradient_bar, const penalty_bar *bar)
{
    const step_problem *problem = walk->problem;
    return penalty_gradient_adjoint(
        &problem->law, walk->target, &problem->obstacles->carriers[walk->target->carrier],
        problem->balance.positions[walk->vertex], &walk->touch, gradient_bar, bar);
}

// Returns whether the body touches something.
static bool load_carriers_adjoint(const step_problem *problem, const vertex_balance_bar *bar,
                                  const adjoint_context *context)
{
    bool touches = false;
    for (touch_walk walk = {problem, .steps = problem->balance.steps}; walk_to_next_touch(&walk);
         touches = true) {
        const penalty_bar own = touch_bar_of(&walk, bar, context);
        const spatial load_bar = own.owner->load;
        penalty_arm_adjoint(vec3_cross(penalty_gradient(&walk.touch), load_bar.angular), &own);
        bar->steps[walk.vertex] +=
            walk_adjoint(&walk, spatial_velocity_at(load_bar, walk.touch.arm), &own);
    }
    return touches;
}

static bool add_touches(const step_problem *problem, arena *scratch, double *matrix)
{

    const height_field *field = NULL;
    height_field_bar unused = {0};
    for (touch_walk walk = {problem, .steps = problem->balance.steps}; walk_to_next_touch(&walk);) {
        const collider *target = &walk.target->collider;
        if (target->type == SHAPE_HEIGHT_FIELD && target->field != field) {
            field = target->field;
            unused.elevations =
                ARENA_ZEROED(scratch, double, field->row_count * field->column_count);
            unused.size = ARENA_ZEROED(scratch, double, 4);
            if (scratch->failed) return false;
        }
        const mat3 curvature = penalty_curvature(
            walk.target, problem->balance.positions[walk.vertex], &walk.touch, unused);
        add_vertex_block(
            problem, walk.vertex,
            mat3_add(curvature, penalty_hessian(&problem->law, walk.target, &walk.touch,
                                                present_forces(&walk.touch))),
            matrix);
    }
    return true;
}

// A linear body's matrix, and its factor, are those of the forward pass.
static bool load_hessian(const step_problem *problem, bool touches, const adjoint_context *context)
{
    const fem_body *body = problem->system->body;
    solve_space *space = problem->system->space;
    const bool is_constant = body->kind->is_linear(body->layout) && !touches;
    if (is_constant && space->is_constant) return true;
    space->is_constant = false;
    problem_assemble(problem, problem->balance.steps, false, space->matrix);
    balance_tie_hessian(&problem->balance, problem->balance.steps, &body->pattern, space->matrix);
    if (context->scratch->failed ||
        (touches && !add_touches(problem, context->scratch, space->matrix)))
        return false;
    sparse_solver_load(space->solver, space->matrix, context->threads);
    space->is_constant = is_constant;
    return true;
}

// The steps' cotangent gains H z.
static void add_product(const step_problem *problem, const vec3 *z, vec3 *product, vec3 *steps_bar)
{
    const fem_body *body = problem->system->body;
    sparse_multiply(&body->pattern, problem->system->space->matrix, false, (const double *)z,
                    (double *)product);
    for (int i = 0; i < body->vertices->count; i++) steps_bar[i] += product[i];
}

static pb_status solve_for_residuals(const step_problem *problem, const vertex_balance_bar *bar,
                                     const adjoint_context *context)
{
    const vertex_body *body = problem->balance.body;
    vec3 *right_side = ARENA_ARRAY(context->scratch, vec3, body->count);
    vec3 *solution = ARENA_ARRAY(context->scratch, vec3, body->count);
    if (context->scratch->failed) return error_no_memory(context->error);
    if (body->hold_count) add_product(problem, bar->residuals, solution, bar->steps);
    for (int i = 0; i < body->count; i++) right_side[i] = free_part(body, i, -bar->steps[i]);
    const sparse_request request = {
        context->tolerance, .may_be_indefinite = true, .threads = context->threads,
        .patience = solve_patience(problem->system->body, problem->system->space->is_constant)};
    const sparse_outcome outcome = sparse_solve(problem->system->space->solver, &request,
                                                (double *)right_side, (double *)solution);
    if (outcome == SPARSE_NO_MEMORY) return error_no_memory(context->error);
    if (outcome == SPARSE_INDEFINITE || (outcome == SPARSE_UNCONVERGED && body->is_static))
        return error_set(
            context->error, PB_ERROR_GRADIENT,
            "'%s' has no gradient here, since it can move without resistance: it is "
            "slack, a mechanism, or about to buckle. Load it, pin it, or give it inertia",
            vertex_body_name(body));
    *context->unconverged += outcome == SPARSE_UNCONVERGED;
    for (int i = 0; i < body->count; i++) bar->residuals[i] += solution[i];
    if (body->hold_count) add_product(problem, solution, right_side, bar->steps);
    return PB_OK;
}

void element_residuals_adjoint(const body_pass *pass, const step_problem *problem,
                               const vertex_balance_bar *bar, const adjoint_context *context)
{
    element_state elements = problem->elements;
    if (pass->wants_damping) elements.previous = problem->balance.positions;
    pass->kind->gradient(pass->elements, &elements, bar->residuals,
                         &(element_state_bar){bar->positions,
                                              elements.previous ? bar->positions : NULL,
                                              activations_bar(problem->system->body, context)});
}

pb_status newton_solve_adjoint(const body_pass *pass, const step_problem *problem,
                               const vertex_balance_bar *bar, const adjoint_context *context)
{
    const bool touches =
        load_carriers_adjoint(problem, bar, context) || problem->balance.ties.count;
    problem_place(problem, problem->balance.steps);
    if (!load_hessian(problem, touches, context)) return error_no_memory(context->error);
    TRY(solve_for_residuals(problem, bar, context));

    element_residuals_adjoint(pass, problem, bar, context);
    balance_ties_adjoint(&problem->balance, bar);
    for (touch_walk walk = {problem, .steps = problem->balance.steps};
         touches && walk_to_next_touch(&walk);) {
        const penalty_bar own = touch_bar_of(&walk, bar, context);
        (void)walk_adjoint(&walk, bar->residuals[walk.vertex], &own);
    }
    return PB_OK;
}
