#ifndef SPRING_SOLVER_H
#define SPRING_SOLVER_H

#include "src/base/solver.h"

extern const solver_type spring_solver;

#endif
