#ifndef ADJOINT_SENSORS_SOLVER_H
#define ADJOINT_SENSORS_SOLVER_H

#include "adjoint/base/solver.h"

extern const solver_adjoint sensors_adjoint;

#endif
