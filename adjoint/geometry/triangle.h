#ifndef ADJOINT_GEOMETRY_TRIANGLE_H
#define ADJOINT_GEOMETRY_TRIANGLE_H

#include "src/geometry/triangle.h"

// Returns the point's cotangent, and adds to the corners'.
vec3 triangle_closest_adjoint(const triangle *t, const triangle_foot *foot, double distance_bar,
                              vec3 direction_bar, triangle *t_bar);

#endif
