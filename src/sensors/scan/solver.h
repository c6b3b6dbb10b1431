#ifndef SENSORS_SCAN_SOLVER_H
#define SENSORS_SCAN_SOLVER_H

#include "src/base/solver.h"

extern const solver_type scanners_solver;

#endif
