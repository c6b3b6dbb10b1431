#ifndef ADJOINT_FEM_SOLVER_H
#define ADJOINT_FEM_SOLVER_H

#include "adjoint/base/solver.h"

extern const solver_adjoint fem_adjoint;

#endif
