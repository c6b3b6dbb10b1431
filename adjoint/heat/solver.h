#ifndef ADJOINT_HEAT_SOLVER_H
#define ADJOINT_HEAT_SOLVER_H

#include "adjoint/base/solver.h"

extern const solver_adjoint heat_adjoint;

#endif
