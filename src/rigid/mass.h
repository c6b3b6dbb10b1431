// The joint-space mass matrix, by composite bodies.
#ifndef RIGID_MASS_H
#define RIGID_MASS_H

#include "src/rigid/kinematics.h"

// M_ij = S_j . (I_i S_i) for the composite inertia I_i of all that dof i moves, plus armature on
// the diagonal. In the model's pattern, from `memory`; NULL if there is none.
double *mass_matrix(const rigid_system *system, const kinematics *placed, arena *memory,
                    arena *scratch);

#endif
