#ifndef ADJOINT_RIGID_SOLVER_H
#define ADJOINT_RIGID_SOLVER_H

#include "adjoint/base/solver.h"

extern const solver_adjoint rigid_adjoint;

#endif
