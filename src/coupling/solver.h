// The coupler as the owner of fields. Its part of a substep is in exchange.h.
#ifndef COUPLING_SOLVER_H
#define COUPLING_SOLVER_H

#include "src/base/solver.h"

// Its instance is a coupler_model.
extern const solver_type coupling_solver;

#endif
