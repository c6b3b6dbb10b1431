#ifndef ADJOINT_RIGID_GHOST_H
#define ADJOINT_RIGID_GHOST_H

#include "adjoint/base/solver.h"
#include "adjoint/rigid/system.h"
#include "src/rigid/ghost.h"

// The `adjoint` of these calls, which observers add to.
typedef struct {
    ghost_instance ghosts;
    rigid_system_bar *bars; // of each ghost
} ghost_pass;

extern const solver_adjoint ghosts_adjoint;

#endif
