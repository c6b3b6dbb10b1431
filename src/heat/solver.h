#ifndef HEAT_SOLVER_H
#define HEAT_SOLVER_H

#include "src/base/solver.h"

// Its description is a heat_description. A substep's frame is the change of temperature, laid out
// as its stretch of the state is.
extern const solver_type heat_solver;

#endif
