#ifndef ADJOINT_GEOMETRY_DISTANCE_H
#define ADJOINT_GEOMETRY_DISTANCE_H

#include "adjoint/geometry/height_field.h"
#include "src/geometry/distance.h"

// Returns the point's cotangent, and adds to the shape's. `found` is a complete result of
// distance_find at this point, so no search is repeated. `field_bar` is used for a height field
// alone. At a sphere's centre and on a round shape's axis the normal counts as constant.
vec3 distance_find_adjoint(const collider *target, vec3 point, const surface_distance *found,
                           double distance_bar, vec3 normal_bar, shape *shape_bar,
                           height_field_bar field_bar);

#endif
