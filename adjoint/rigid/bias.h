#ifndef ADJOINT_RIGID_BIAS_H
#define ADJOINT_RIGID_BIAS_H

#include "adjoint/rigid/motion.h"

// `force_bar` is the force's cotangent, spread as a motion. Adds to both motions' cotangents too.
// Returns false if there is no memory.
bool bias_force_adjoint(const rigid_system *system, const kinematics *placed,
                        const motion *velocities, const double *applied, const motion *force_bar,
                        arena *scratch, const kinematics_bar *placed_bar, double *qvel_bar,
                        double *applied_bar, const rigid_system_bar *system_bar);

#endif
