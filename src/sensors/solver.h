// Sensors as a solver with no state, which observes the rigid one. Its instance is the description.
#ifndef SENSORS_SOLVER_H
#define SENSORS_SOLVER_H

#include "src/base/solver.h"

extern const solver_type sensors_solver;

#endif
