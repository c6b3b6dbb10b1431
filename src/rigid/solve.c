#include "src/rigid/solve.h"

#include "src/rigid/descent.h"
#include "src/rigid/hessian.h"

// Threads pay from about this many blocks and dofs in all.
enum { LEAST_THREADED_SIZE = 400 };

// Forces that cancel leave a residual of up to this share of the others, which no step lowers.
static const double MOST_ROUND_OFF = 1e-10;
enum { NEWTON_PATIENCE = 5, CONJUGATE_GRADIENT_PATIENCE = 200 };

typedef struct {
    double error;  // when the residual last halved
    int iteration; // at which it did
} last_gain;

static bool idles_at_round_off(const descent *d, int iteration, int patience, last_gain *gain)
{
    if (iteration == 0 || d->error < gain->error / 4) *gain = (last_gain){d->error, iteration};
    return iteration > gain->iteration + patience &&
           d->error < MOST_ROUND_OFF * MOST_ROUND_OFF * d->size;
}

// Without sliding cones, each step is exact for the zones that it starts in, so the search ends on
// the first step that changes none; further steps with the same factor only refine the round-off.
// At least one is taken, however good the warm start, so that the result does not depend on it.
static bool solve_by_newton(descent *d, const block_layout *layouts)
{
    const constraint_solution *solution = d->solution;
    const tree_part dofs = d->group->dofs;
    bool has_stalled = false;
    last_gain gain = {0};
    descent_start(d);
    for (int iteration = 0;; iteration++) {
        if (d->zones_changed) {
            hessian_assemble(d->problem, d->group, layouts, solution);
            tree_factor(solution->pattern, solution->factor, dofs);
        }
        if (iteration > 0 && (has_stalled || descent_has_converged(d))) return true;
        if (idles_at_round_off(d, iteration, NEWTON_PATIENCE, &gain)) return true;
        if (iteration >= d->problem->model->options.iterations) return false;
        for (int k = 0; k < dofs.count; k++)
            d->direction[dofs.indices[k]] = -d->residual[dofs.indices[k]];
        tree_solve(solution->pattern, solution->factor, dofs, d->direction);
        const double error = d->error;
        has_stalled = !descent_step(d, 1) || (!d->zones_changed && d->error > error / 4);
    }
}

// Polak and Ribiere's nonlinear CG, with M as the preconditioner.
static bool solve_by_conjugate_gradients(descent *d, double *scaled)
{
    const constraint_solution *solution = d->solution;
    const tree_part dofs = d->group->dofs;
    double product = 0;
    last_gain gain = {0};
    descent_start(d);
    for (int iteration = 0; iteration < conjugate_gradient_cap(d->group); iteration++) {
        if (descent_has_converged(d)) return true;
        if (idles_at_round_off(d, iteration, CONJUGATE_GRADIENT_PATIENCE, &gain)) return true;
        const double last_product = product;
        const double overlap = iteration ? part_dot(dofs, d->residual, scaled) : 0;
        for (int k = 0; k < dofs.count; k++) scaled[dofs.indices[k]] = d->residual[dofs.indices[k]];
        tree_solve(solution->pattern, solution->factor, dofs, scaled);
        product = part_dot(dofs, d->residual, scaled);
        const double kept = iteration ? larger((product - overlap) / last_product, 0) : 0;
        for (int k = 0; k < dofs.count; k++) {
            const int i = dofs.indices[k];
            d->direction[i] = kept > 0 ? kept * d->direction[i] - scaled[i] : -scaled[i];
        }
        if (!descent_step(d, 0) && kept == 0) return true;
    }
    return false;
}

static bool solve_island(descent d, const island *group, const block_layout *layouts,
                         double *scaled)
{
    const constraint_problem *problem = d.problem;
    const constraint_solution *solution = d.solution;
    d.group = group;
    if (layouts && group->block_count) return solve_by_newton(&d, layouts);
    tree_copy(solution->pattern, solution->factor, &problem->model->pattern, problem->mass,
              group->dofs);
    tree_factor(solution->pattern, solution->factor, group->dofs);
    if (group->block_count) return solve_by_conjugate_gradients(&d, scaled);
    for (int k = 0; k < group->dofs.count; k++) {
        const int i = group->dofs.indices[k];
        solution->acceleration[i] = solution->momentum_rate[i] = problem->force[i];
    }
    tree_solve(solution->pattern, solution->factor, group->dofs, solution->acceleration);
    return true;
}

bool constraint_solve(const constraint_problem *problem, int threads, arena *frame, arena *scratch,
                      constraint_solution *solution)
{
    const rigid_model *model = problem->model;
    const bool is_newton = model->options.method == METHOD_NEWTON;
    const tree_pattern *pattern =
        is_newton ? hessian_pattern(model, problem->blocks, problem->block_count, frame, scratch)
                  : &model->pattern;
    if (!pattern) return false;
    *solution = (constraint_solution){
        .acceleration = ARENA_ARRAY(frame, double, model->dof_count),
        .momentum_rate = ARENA_ARRAY(scratch, double, model->dof_count),
        .forces = ARENA_ARRAY(frame, block_force, problem->block_count),
        .pattern = pattern,
        .factor = ARENA_ARRAY(frame, double, pattern->offset[model->dof_count]),
    };
    const descent shared = descent_new(problem, solution, scratch);
    const block_layout *layouts = is_newton ? block_layouts_new(problem, pattern, scratch) : NULL;
    double *scaled = ARENA_ARRAY(scratch, double, model->dof_count);
    if (frame->failed || scratch->failed ||
        !islands_find(model, pattern, problem->blocks, problem->block_count,
                      problem_memory(model, frame, scratch), scratch, &solution->islands))
        return false;

    const island_list islands = solution->islands;
    if (threads < 2 || islands.count < 2 ||
        problem->block_count + model->dof_count < LEAST_THREADED_SIZE) {
        for (int n = 0; n < islands.count; n++)
            solution->unconverged += !solve_island(shared, &islands.items[n], layouts, scaled);
        return true;
    }
    bool *has_converged = ARENA_ARRAY(scratch, bool, islands.count);
    if (!has_converged) return false;
#pragma omp parallel for schedule(guided) num_threads(threads)
    for (int n = 0; n < islands.count; n++)
        has_converged[n] = solve_island(shared, &islands.items[n], layouts, scaled);
    for (int n = 0; n < islands.count; n++) solution->unconverged += !has_converged[n];
    return true;
}
