#ifndef ADJOINT_GEOMETRY_RAY_H
#define ADJOINT_GEOMETRY_RAY_H

#include "adjoint/geometry/height_field.h"
#include "src/geometry/ray.h"

// `hit_bar` gives the cotangents of the distance and the normal. `field_bar` is used for a height
// field alone.
void ray_cast_adjoint(const collider *target, ray world, const ray_hit *hit, const ray_hit *hit_bar,
                      ray *world_bar, shape *shape_bar, height_field_bar field_bar);

#endif
