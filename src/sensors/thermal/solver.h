#ifndef SENSORS_THERMAL_SOLVER_H
#define SENSORS_THERMAL_SOLVER_H

#include "src/base/solver.h"

extern const solver_type thermal_solver;

#endif
