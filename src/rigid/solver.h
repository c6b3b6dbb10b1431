// The rigid solver, as the engine sees it. Its description is a rigid_description.
#ifndef RIGID_SOLVER_H
#define RIGID_SOLVER_H

#include "src/base/solver.h"

extern const solver_type rigid_solver;

#endif
