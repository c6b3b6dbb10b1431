#ifndef ADJOINT_GEOMETRY_CLOUD_DENSITY_H
#define ADJOINT_GEOMETRY_CLOUD_DENSITY_H

#include "src/geometry/cloud_density.h"

// Adds to the cotangents of one cloud's points: DENSITY_BODY's or DENSITY_TARGET's. A value of zero
// has no slope, and adds nothing.
void cloud_density_adjoint(const cloud_density *density, double value_bar, int side, int threads,
                           double *points_bar);

#endif
