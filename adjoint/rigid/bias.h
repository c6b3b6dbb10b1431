#ifndef ADJOINT_RIGID_BIAS_H
#define ADJOINT_RIGID_BIAS_H

#include "adjoint/rigid/motion.h"

// The results of body_motions_compute, with zero cotangents. Returns false if there is no memory.
bool body_motions_new(const rigid_system *system, const kinematics *placed, const double *qvel,
                      arena *memory, motion *velocities, motion *accelerations);

// Uses up both motions' cotangents.
void body_motions_adjoint(const rigid_system *system, const spatial *axes, const motion *velocities,
                          const motion *accelerations, spatial *axes_bar, double *qvel_bar,
                          double *gravity_bar);

// `forces_bar` is the cotangent of the joint force, spread as a motion. Adds to all three motions'
// cotangents. `applied_bar` may be NULL.
void bias_force_adjoint(const rigid_model *model, const kinematics *placed,
                        const motion *velocities, const motion *accelerations,
                        const double *applied, const motion *forces_bar,
                        const kinematics_bar *placed_bar, double *applied_bar);

#endif
