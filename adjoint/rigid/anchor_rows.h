#ifndef ADJOINT_RIGID_ANCHOR_ROWS_H
#define ADJOINT_RIGID_ANCHOR_ROWS_H

#include "adjoint/rigid/block.h"
#include "src/rigid/anchor_rows.h"

// The cotangents of an anchor_pair.
typedef struct {
    vec3 positions[2];
    quat turn;
    double torque_scale;
} anchor_pair_bar;

void anchor_pair_adjoint(const rigid_system *system, const kinematics *placed, int e,
                         const anchor_pair *pair, const anchor_pair_bar *pair_bar,
                         const kinematics_bar *placed_bar, const rigid_parameters *parameters_bar);

void anchor_rows_adjoint(const rigid_system *system, const kinematics *placed, int e,
                         solved_rows solved, const row_motions *motions,
                         const kinematics_bar *placed_bar, const rigid_system_bar *system_bar);

#endif
