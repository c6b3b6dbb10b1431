#ifndef ADJOINT_SENSORS_SCAN_SOLVER_H
#define ADJOINT_SENSORS_SCAN_SOLVER_H

#include "adjoint/base/solver.h"

extern const solver_adjoint scanners_adjoint;

#endif
