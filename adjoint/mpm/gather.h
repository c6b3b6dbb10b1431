#ifndef ADJOINT_MPM_GATHER_H
#define ADJOINT_MPM_GATHER_H

#include "adjoint/mpm/pass.h"

// Reads the pass's velocities, fills the tiles and private nodes of its `grid_bar`, and adds to the
// positions' cotangents. Those of the particles' velocities and rates are then used up.
void gather_particles_adjoint(const backward_view *back);

#endif
