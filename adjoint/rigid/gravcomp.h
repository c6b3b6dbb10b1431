#ifndef ADJOINT_RIGID_GRAVCOMP_H
#define ADJOINT_RIGID_GRAVCOMP_H

#include "adjoint/rigid/motion.h"

// `force_bar` is spread as a motion, and gets a cotangent too. Returns false if there is no memory.
bool gravcomp_force_adjoint(const rigid_system *system, const kinematics *placed,
                            const motion *force_bar, const double *actuated_bar, arena *scratch,
                            const kinematics_bar *placed_bar,
                            const rigid_parameters *parameters_bar);

#endif
