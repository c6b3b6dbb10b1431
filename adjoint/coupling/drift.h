#ifndef ADJOINT_COUPLING_DRIFT_H
#define ADJOINT_COUPLING_DRIFT_H

#include "adjoint/base/exchange.h"
#include "src/coupling/drift.h"

// Returns gravity's cotangent.
vec3 points_drift_adjoint(const point_set *points, double substep, const point_set_bar *bar);

#endif
