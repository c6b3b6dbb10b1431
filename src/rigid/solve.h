// The constraint solve: the acceleration a at which r(a) = M a - force - J^T f(J a + offset) is
// zero. It is the minimum of a convex function with Hessian M + J^T D J.
#ifndef RIGID_SOLVE_H
#define RIGID_SOLVE_H

#include "src/rigid/island.h"

typedef struct {
    const rigid_model *model;
    const double *mass;
    const double *force; // all but the constraints'
    const row_block *blocks;
    int block_count;
    const double *warm_start;
} constraint_problem;

typedef struct {
    double *acceleration;
    double *momentum_rate; // M a; in scratch memory
    block_force *forces;
    int unconverged; // islands that stopped on the iteration cap

    // Newton leaves the factor of M + J^T D J at the final forces, and CG that of M.
    const tree_pattern *pattern;
    double *factor;
    island_list islands; // in scratch memory under Newton
} constraint_solution;

// Where the mass matrix, the blocks and the islands go: CG's adjoint needs them, Newton's does not.
static inline arena *problem_memory(const rigid_model *model, arena *frame, arena *scratch)
{
    return model->options.method == METHOD_CG ? frame : scratch;
}

// Returns false if there is no memory. Input that is not finite gives such a result.
bool constraint_solve(const constraint_problem *problem, int threads, arena *frame, arena *scratch,
                      constraint_solution *solution);

// CG has no cap of the user's. This one only ends a search that cannot converge.
static inline int conjugate_gradient_cap(const island *group)
{
    return 10000 + 100 * group->dofs.count;
}

#endif
