#include "src/rigid/response.h"

#include <float.h>

#include "src/rigid/cone.h"

typedef struct {
    double *residual, *scaled, *direction, *product;
} vectors;

static void hessian_multiply(const constraint_problem *problem, const constraint_solution *solution,
                             const island *group, const double *x, double *y)
{
    tree_multiply(solution->pattern, problem->mass, group->dofs, x, y);
    for (int k = 0; k < group->block_count;) {
        const int first = group->blocks[k];
        const row_block *blocks = &problem->blocks[first];
        wide rates[MOST_CONE_BLOCKS] = {0};
        for (int b = 0; b < block_group_length(blocks); b++, k++)
            rates[b] = block_apply(blocks + b, x);
        group_accumulate_stiffened(y, 1, blocks, &solution->forces[first], rates);
    }
}

// Linear CG, with M as the preconditioner. The right side is scaled to 1, since it can be
// too large or too small to square.
static bool solve_island(const constraint_problem *problem, const constraint_solution *solution,
                         const island *group, vectors v, double *u)
{
    const tree_part dofs = group->dofs;
    const double tolerance = larger(problem->model->options.tolerance, DBL_EPSILON);
    double size = 0, last_error = 0, goal = 0;
    for (int k = 0; k < dofs.count; k++) size = larger(size, fabs(u[dofs.indices[k]]));
    if (size == 0) return true;
    for (int k = 0; k < dofs.count; k++) {
        const int i = dofs.indices[k];
        v.residual[i] = u[i] / size;
        u[i] = v.direction[i] = 0;
    }
    for (int iteration = 0; iteration < conjugate_gradient_cap(group); iteration++) {
        for (int k = 0; k < dofs.count; k++)
            v.scaled[dofs.indices[k]] = v.residual[dofs.indices[k]];
        tree_solve(solution->pattern, solution->factor, dofs, v.scaled);
        const double error = part_dot(dofs, v.residual, v.scaled);
        if (iteration == 0) goal = tolerance * tolerance * error;
        if (iteration > 0 && !(error > goal)) return true;
        const double kept = iteration ? error / last_error : 0;
        for (int k = 0; k < dofs.count; k++) {
            const int i = dofs.indices[k];
            v.direction[i] = v.scaled[i] + kept * v.direction[i];
        }
        hessian_multiply(problem, solution, group, v.direction, v.product);
        const double length = error / part_dot(dofs, v.direction, v.product);
        for (int k = 0; k < dofs.count; k++) {
            const int i = dofs.indices[k];
            u[i] += size * length * v.direction[i];
            v.residual[i] -= length * v.product[i];
        }
        last_error = error;
    }
    return false;
}

bool constraint_respond(const constraint_problem *problem, const constraint_solution *solution,
                        arena *scratch, double *u, long *unconverged)
{
    const rigid_model *model = problem->model;
    if (model->options.method == METHOD_NEWTON) {
        tree_solve(solution->pattern, solution->factor,
                   (tree_part){solution->pattern->order, model->dof_count}, u);
        return true;
    }
    const int n = model->dof_count;
    const vectors v = {ARENA_ARRAY(scratch, double, n), ARENA_ARRAY(scratch, double, n),
                       ARENA_ARRAY(scratch, double, n), ARENA_ARRAY(scratch, double, n)};
    if (scratch->failed) return false;
    for (int k = 0; k < solution->islands.count; k++) {
        const island *group = &solution->islands.items[k];
        if (group->block_count)
            *unconverged += !solve_island(problem, solution, group, v, u);
        else
            tree_solve(solution->pattern, solution->factor, group->dofs, u);
    }
    return true;
}
