#ifndef ADJOINT_SENSORS_PAD_SOLVER_H
#define ADJOINT_SENSORS_PAD_SOLVER_H

#include "adjoint/base/solver.h"

extern const solver_adjoint pads_adjoint;

#endif
