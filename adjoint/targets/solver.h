#ifndef ADJOINT_TARGETS_SOLVER_H
#define ADJOINT_TARGETS_SOLVER_H

#include "adjoint/base/solver.h"

extern const solver_adjoint targets_adjoint;

#endif
