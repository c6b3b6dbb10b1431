#ifndef ADJOINT_MPM_SCATTER_H
#define ADJOINT_MPM_SCATTER_H

#include "adjoint/mpm/pass.h"

// Reads the nodes and private nodes of the pass's `grid_bar` and `velocities`, completes the
// particles' cotangents, and adds to those of the constants and activations. False if there is no
// memory.
bool scatter_particles_adjoint(const backward_view *back, arena *scratch, bool *may_overflow);

#endif
