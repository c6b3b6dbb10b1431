#ifndef ADJOINT_MPM_SOLVER_H
#define ADJOINT_MPM_SOLVER_H

#include "adjoint/base/solver.h"

extern const solver_adjoint mpm_adjoint;

#endif
