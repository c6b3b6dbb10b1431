#ifndef ADJOINT_RIGID_SEPARATION_H
#define ADJOINT_RIGID_SEPARATION_H

#include "adjoint/rigid/kinematics.h"
#include "src/rigid/separation.h"

// Adds nothing beyond the cutoff.
void separation_adjoint(const rigid_system *system, const kinematics *placed,
                        const found_separation *found, separation value_bar,
                        const kinematics_bar *placed_bar, const rigid_system_bar *system_bar);

#endif
