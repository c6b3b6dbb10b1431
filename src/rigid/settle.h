// The values of a file that need the scene to be posed: they are worked out once, at load, and are
// ordinary parameters from then on.
#ifndef RIGID_SETTLE_H
#define RIGID_SETTLE_H

#include "src/rigid/system.h"

// Completes the equalities' anchors, the tendons' rest lengths, the joints' `springdamper` and the
// actuators' damping ratios, in a prepared system. Returns false if there is no memory.
bool parameters_settle(const rigid_system *system, arena *scratch);

#endif
