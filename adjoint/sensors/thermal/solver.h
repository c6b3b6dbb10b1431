#ifndef ADJOINT_SENSORS_THERMAL_SOLVER_H
#define ADJOINT_SENSORS_THERMAL_SOLVER_H

#include "adjoint/base/solver.h"

extern const solver_adjoint thermal_adjoint;

#endif
