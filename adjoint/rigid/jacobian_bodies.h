// How the forces on bodies change with one entry of the state, in world axes. A displacement along
// an axis S moves all below it rigidly, so each motion there changes by S x (motion - carrier's).
#ifndef ADJOINT_RIGID_JACOBIAN_BODIES_H
#define ADJOINT_RIGID_JACOBIAN_BODIES_H

#include "src/rigid/motion.h"

// The forces that a motion of the bodies leaves unbalanced: applied - I A - V x* I V.
typedef struct {
    const rigid_model *model;
    const kinematics *placed;
    const spatial *velocities, *accelerations; // of each dof; the first is NULL at rest
    const double *applied;                     // xfrc_applied, or NULL
    spatial *inertial;                         // of each body: the part that is not applied
    spatial *sums;                             // over each dof's subtree
} body_forces;

// Fills `inertial`, and adds to `sums`, which holds any other forces on each dof's own bodies.
void body_forces_sum(const body_forces *forces);

// These add the change of the force on each dof's own bodies to `changes`. A displacement also
// turns axes under their sums, and what that gives goes straight to the joint forces' `column`.
void body_forces_displace(const body_forces *forces, int dof, spatial *changes, double *column,
                          size_t stride);
void body_forces_speed_up(const body_forces *forces, int dof, spatial *changes);

#endif
