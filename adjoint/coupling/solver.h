#ifndef ADJOINT_COUPLING_SOLVER_H
#define ADJOINT_COUPLING_SOLVER_H

#include "adjoint/base/solver.h"

extern const solver_adjoint coupling_adjoint;

#endif
