#include "adjoint/rigid/solve.h"

#include "src/rigid/cone.h"
#include "src/rigid/response.h"

void constraint_forces_adjoint(const constraint_problem *problem,
                               const constraint_solution *solution, const wide *forces_bar,
                               double *acceleration_bar)
{
    for (int b = 0; b < problem->block_count; b += block_group_length(&problem->blocks[b])) {
        wide x[MOST_CONE_BLOCKS] = {0};
        memcpy(x, forces_bar + b, sizeof *x * (size_t)block_group_length(&problem->blocks[b]));
        group_accumulate_stiffened(acceleration_bar, -1, &problem->blocks[b], &solution->forces[b],
                                   x);
    }
}

bool constraint_solve_adjoint(const constraint_problem *problem,
                              const constraint_solution *solution, arena *scratch, double *u,
                              long *unconverged)
{
    *unconverged += solution->unconverged;
    return constraint_respond(problem, solution, scratch, u, unconverged);
}
