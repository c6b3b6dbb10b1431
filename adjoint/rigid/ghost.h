#ifndef ADJOINT_RIGID_GHOST_H
#define ADJOINT_RIGID_GHOST_H

#include "adjoint/base/solver.h"

extern const solver_adjoint ghosts_adjoint;

#endif
