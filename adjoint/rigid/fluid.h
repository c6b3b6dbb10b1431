#ifndef ADJOINT_RIGID_FLUID_H
#define ADJOINT_RIGID_FLUID_H

#include "adjoint/rigid/motion.h"

// Adds to mass_bar, and returns moments_bar.
vec3 drag_constants_adjoint(double mass, vec3 moments, const drag_constants *drag_bar,
                            double *mass_bar);

// `forces_bar` is the cotangent of the joint force, spread as a motion.
void fluid_force_adjoint(const rigid_system *system, const kinematics *placed,
                         const motion *velocities, const motion *forces_bar,
                         const kinematics_bar *placed_bar, const rigid_system_bar *system_bar);

// For the matrix cotangent scale x y^T. Adds to all three motions' cotangents.
void fluid_damping_adjoint(const rigid_system *system, const kinematics *placed,
                           const motion *velocities, double scale, const motion *x, const motion *y,
                           const kinematics_bar *placed_bar, const rigid_system_bar *system_bar);

#endif
