#include "src/fem/problem.h"

bool problem_make(const body_system *system, vertex_balance balance, const obstacle_set *obstacles,
                  element_state elements, step_problem *problem)
{
    const fem_body *body = system->body;
    const double h = balance.substep;
    vec3 *moved = ARENA_ARRAY(elements.scratch, vec3, body->vertices->count);
    elements.positions = moved;
    elements.previous = system->needs_previous ? balance.positions : NULL;
    *problem = (step_problem){system,
                              balance,
                              obstacles,
                              {balance.parameters[body->contact_stiffness],
                               body->description->margin, h * body->description->stiction_speed, h},
                              elements,
                              moved};
    return moved != NULL;
}

void problem_place(const step_problem *problem, const vec3 *steps)
{
    for (int i = 0; i < problem->balance.body->count; i++)
        problem->moved[i] = problem->balance.positions[i] + steps[i];
}

bool walk_to_next_touch(touch_walk *walk)
{
    const step_problem *problem = walk->problem;
    const vertex_body *body = problem->balance.body;
    for (; walk->obstacle < problem->obstacles->count; walk->obstacle++, walk->next = 0) {
        const obstacle *target = walk->target = &problem->obstacles->items[walk->obstacle];
        while (!target->yields && walk->next < body->surface_count) {
            const int i = walk->vertex = body->surface[walk->next++];
            if (penalty_find(&problem->law, target, &problem->obstacles->carriers[target->carrier],
                             problem->balance.positions[i], walk->steps[i], &walk->touch))
                return true;
        }
    }
    return false;
}

void problem_evaluate(const step_problem *problem, const vec3 *momenta, iterate *at)
{
    const vertex_body *body = problem->balance.body;
    const body_system *system = problem->system;
    problem_place(problem, at->steps);
    memset(at->residuals, 0, sizeof(vec3) * (size_t)body->count);
    system->body->kind->evaluate(system->elements, &problem->elements, at->residuals,
                                 &at->potential);
    double contact = balance_tie_forces(&problem->balance, at->steps, at->residuals);
    at->touches = problem->balance.ties.count > 0;
    for (touch_walk walk = {problem, .steps = at->steps}; walk_to_next_touch(&walk);) {
        contact += penalty_potential(&problem->law, walk.target, &walk.touch);
        at->residuals[walk.vertex] += penalty_gradient(&walk.touch);
        at->touches = true;
    }
    vec3 value = VEC3_ZERO, size = VEC3_ZERO, squares = VEC3_ZERO;
    vec3 inner_squares = VEC3_ZERO, outer_squares = VEC3_ZERO;
    for (int i = 0; i < body->count; i++) {
        const vec3 step = at->steps[i], pull = problem->balance.diagonal[i] * step;
        const vec3 inner = at->residuals[i], outer = pull + momenta[i];
        const vec3 work = free_part(body, i, step * (pull / 2 + momenta[i]));
        const vec3 free_outer = free_part(body, i, outer);
        const vec3 residual = free_part(body, i, inner + outer);
        at->residuals[i] = inner + outer;
        value += work;
        size += wide_absolute(work) + wide_absolute(inner * problem->moved[i]);
        squares += residual * residual;
        inner_squares += inner * inner;
        outer_squares += free_outer * free_outer;
    }
    at->value = wide_sum(value) + at->potential + contact;
    at->contact = contact;
    at->size = wide_sum(size) + fabs(at->potential) + contact;
    if (system->body->kind->cancelled_energy)
        at->size += system->body->kind->cancelled_energy(system->elements);
    at->norm = sqrt(wide_sum(squares));
    at->forces = sqrt(larger(wide_sum(inner_squares), wide_sum(outer_squares)));
}

void problem_assemble(const step_problem *problem, const vec3 *steps, bool is_clamped,
                      double *matrix)
{
    const fem_body *body = problem->system->body;
    problem->system->space->assemblies++;
    problem_place(problem, steps);
    memset(matrix, 0, sizeof *matrix * sparse_length(&body->pattern));
    body->kind->add_hessian(problem->system->elements, &problem->elements, is_clamped, matrix);
    for (int i = 0; i < body->vertices->count; i++)
        sparse_add_diagonal(&body->pattern, i, problem->balance.diagonal[i], matrix);
}

void problem_load_carriers(const step_problem *problem, const vec3 *steps)
{
    for (touch_walk walk = {problem, .steps = steps}; walk_to_next_touch(&walk);) {
        spatial *load = &problem->obstacles->carriers[walk.target->carrier].load;
        *load = spatial_add(
            *load, spatial_force_at(walk.touch.arm, penalty_gradient(&walk.touch), VEC3_ZERO));
    }
}
