#ifndef ADJOINT_SENSORS_SIGNAL_SOLVER_H
#define ADJOINT_SENSORS_SIGNAL_SOLVER_H

#include "adjoint/base/solver.h"

extern const solver_adjoint signals_adjoint;

#endif
