#ifndef ADJOINT_RIGID_PASSIVE_H
#define ADJOINT_RIGID_PASSIVE_H

#include "adjoint/rigid/system.h"

void passive_force_adjoint(const rigid_system *system, const rigid_state *state,
                           const double *force_bar, const rigid_state *state_bar,
                           const rigid_parameters *parameters_bar);

#endif
