#ifndef ADJOINT_COUPLING_ADVANCE_H
#define ADJOINT_COUPLING_ADVANCE_H

#include "adjoint/coupling/frame.h"
#include "src/coupling/advance.h"

// Turns the cotangent of the coupler's new state into that of its start, and gives the carriers'
// loads theirs.
void coupler_advance_adjoint(const coupled_scene *scene, carrier *carriers_bar,
                             const coupled_scene_bar *bar);

#endif
