// The Jacobian of the forces that act on joints, at a fixed acceleration: springs, dampers,
// actuators, limits, friction loss, and what fixed tendons and couplings carry.
#ifndef ADJOINT_RIGID_JACOBIAN_JOINTS_H
#define ADJOINT_RIGID_JACOBIAN_JOINTS_H

#include "adjoint/rigid/block.h"
#include "src/rigid/dynamics.h"

// Writes into a zeroed matrix with a row for each dof, and columns for the tangent state and then
// ctrl. `unread` takes the parameters' cotangents. Returns false if there is no memory.
bool joint_forces_linearize(const rigid_system *system, const double *ctrl, const dynamics *d,
                            row_motions motions, const rigid_system_bar *unread, arena *scratch,
                            size_t stride, double *matrix);

#endif
