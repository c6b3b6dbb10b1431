#ifndef SENSORS_SIGNAL_SOLVER_H
#define SENSORS_SIGNAL_SOLVER_H

#include "src/base/solver.h"

extern const solver_type signals_solver;

#endif
