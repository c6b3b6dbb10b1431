#ifndef ADJOINT_RIGID_COUPLING_ROWS_H
#define ADJOINT_RIGID_COUPLING_ROWS_H

#include "adjoint/rigid/block.h"
#include "adjoint/rigid/linkage.h"

void coupling_row_adjoint(const rigid_system *system, const rigid_state *state,
                          const linkage *tendons, int e, solved_rows solved,
                          const row_motions *motions, const rigid_state *state_bar,
                          linkage_bar *tendons_bar, const rigid_system_bar *system_bar);

#endif
