#ifndef ADJOINT_RIGID_COLLISION_H
#define ADJOINT_RIGID_COLLISION_H

#include "adjoint/rigid/kinematics.h"
#include "src/rigid/collision.h"

// For one contact of collision_find. The normal's cotangent is that of the first axis.
void collision_adjoint(const rigid_system *system, const kinematics *placed, const contact *c,
                       const contact *c_bar, const kinematics_bar *placed_bar,
                       const rigid_system_bar *system_bar);

#endif
