// From the grid to particles:
//   v = sum of w v_node,  C = (4 / dx) sum of w v_node (d - offset)^T,  x += h v.
#ifndef MPM_GATHER_H
#define MPM_GATHER_H

#include "src/mpm/frame.h"

// Reads the velocities in the frame's nodes and private nodes. Returns false if some particle moves
// more than a cell, or has no finite velocity.
bool gather_particles(const substep_view *view);

#endif
