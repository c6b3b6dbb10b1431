#ifndef ADJOINT_RIGID_SOLVER_H
#define ADJOINT_RIGID_SOLVER_H

#include "adjoint/rigid/substep.h"

// The `adjoint` of these calls, which observers add to.
typedef struct {
    const rigid_system *system;
    rigid_system_bar bar;
    rigid_rates rates_bar; // between the two halves of a substep
} rigid_pass;

extern const solver_adjoint rigid_adjoint;

#endif
