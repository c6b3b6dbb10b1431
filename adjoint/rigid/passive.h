#ifndef ADJOINT_RIGID_PASSIVE_H
#define ADJOINT_RIGID_PASSIVE_H

#include "adjoint/rigid/linkage.h"

void passive_force_adjoint(const rigid_system *system, const rigid_state *state,
                           const linkage *tendons, const double *force_bar,
                           const rigid_state *state_bar, linkage_bar *tendons_bar,
                           const rigid_parameters *parameters_bar);

#endif
