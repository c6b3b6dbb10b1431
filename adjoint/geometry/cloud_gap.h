#ifndef ADJOINT_GEOMETRY_CLOUD_GAP_H
#define ADJOINT_GEOMETRY_CLOUD_GAP_H

#include "src/geometry/cloud_gap.h"

// Adds to the cotangents of the two clouds' points. A gap of zero has no slope, and adds nothing.
void cloud_gap_adjoint(const cloud_gap *gap, double value_bar, double *from_bar, double *to_bar);

#endif
