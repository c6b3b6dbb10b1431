// Springs and dampers of joints and tendons.
#ifndef RIGID_PASSIVE_H
#define RIGID_PASSIVE_H

#include "src/rigid/linkage.h"

// force -= k (q - q_spring) + b v. A rotation's stretch is the rotation vector from its spring's
// rest, and a tendon's is how far its length lies outside tendon_lengthspring.
void passive_force(const rigid_system *system, const rigid_state *state, const linkage *tendons,
                   double *force);

#endif
