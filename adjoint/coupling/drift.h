#ifndef ADJOINT_COUPLING_DRIFT_H
#define ADJOINT_COUPLING_DRIFT_H

#include "adjoint/coupling/frame.h"
#include "src/coupling/drift.h"

// Turns the results' cotangents into the velocities', and adds to the others. `forces_bar` is for
// the placed fields' values. Returns false if there is no memory.
bool points_drift_adjoint(const drift *d, int threads, arena *scratch, const point_set_bar *bar,
                          vec3 *gravity_bar, double *forces_bar);

#endif
