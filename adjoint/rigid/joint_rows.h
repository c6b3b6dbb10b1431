#ifndef ADJOINT_RIGID_JOINT_ROWS_H
#define ADJOINT_RIGID_JOINT_ROWS_H

#include "adjoint/rigid/block.h"
#include "adjoint/rigid/linkage.h"
#include "src/rigid/joint_rows.h"

// For the length of a limit's linkage, and the axis of a ball's.
void joint_row_linkage_adjoint(const rigid_model *model, joint_row row, const double *qpos,
                               double length_bar, vec3 axis_bar, double *qpos_bar,
                               linkage_bar *tendons_bar);

void joint_row_adjoint(const rigid_system *system, const rigid_state *state, const linkage *tendons,
                       joint_row row, solved_rows solved, const row_motions *motions,
                       const rigid_state *state_bar, linkage_bar *tendons_bar,
                       const rigid_system_bar *system_bar);

// Friction loss of zero has no row. Just above zero its force is the loss itself, against
// J (a + damping v), which gives the one-sided derivative.
void unused_friction_adjoint(const rigid_system *system, const linkage *tendons,
                             const row_motions *motions, const rigid_parameters *parameters_bar);

#endif
