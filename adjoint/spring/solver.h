#ifndef ADJOINT_SPRING_SOLVER_H
#define ADJOINT_SPRING_SOLVER_H

#include "adjoint/base/solver.h"

extern const solver_adjoint spring_adjoint;

#endif
