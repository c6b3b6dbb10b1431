#ifndef ADJOINT_RIGID_SOLVE_H
#define ADJOINT_RIGID_SOLVE_H

#include "src/rigid/solve.h"

// Adds to the acceleration's cotangent what those of the blocks' forces give: -J^T D forces_bar.
void constraint_forces_adjoint(const constraint_problem *problem,
                               const constraint_solution *solution, const wide *forces_bar,
                               double *acceleration_bar);

// Replaces the acceleration's cotangent g by u, with (M + J^T D J) u = g. Everything that r(a)
// depends on then gets -u . dr. Adds to `unconverged`. Returns false if there is no memory.
bool constraint_solve_adjoint(const constraint_problem *problem,
                              const constraint_solution *solution, arena *scratch, double *u,
                              long *unconverged);

#endif
