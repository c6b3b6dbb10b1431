// How the result of a constraint solve answers a small change of the force.
#ifndef RIGID_RESPONSE_H
#define RIGID_RESPONSE_H

#include "src/rigid/solve.h"

// u = (M + J^T D J)^-1 u: by the saved factor after Newton's method, and by CG after CG. Adds to
// `unconverged`. Returns false if there is no memory.
bool constraint_respond(const constraint_problem *problem, const constraint_solution *solution,
                        arena *scratch, double *u, long *unconverged);

#endif
