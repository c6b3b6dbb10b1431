#ifndef ADJOINT_RIGID_JOINT_ROWS_H
#define ADJOINT_RIGID_JOINT_ROWS_H

#include "adjoint/rigid/block.h"
#include "src/rigid/joint_rows.h"

void joint_row_adjoint(const rigid_system *system, const rigid_state *state, joint_row row,
                       const block_force *solved, const row_motions *motions,
                       const rigid_state *state_bar, const rigid_system_bar *system_bar);

// Friction loss of zero has no row. Just above zero its force is the loss itself, against
// J (a + damping v), which gives the one-sided derivative.
void unused_friction_adjoint(const rigid_system *system, const row_motions *motions,
                             const rigid_parameters *parameters_bar);

#endif
