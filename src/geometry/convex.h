// Nearness of any two bounded shapes, by the Gilbert-Johnson-Keerthi search.
#ifndef GEOMETRY_CONVEX_H
#define GEOMETRY_CONVEX_H

#include <stdbool.h>

#include "src/geometry/shape.h"

// Whether the shapes overlap or are nearer than `reach`, to within a nanometre.
bool convex_are_near(shape_type first_type, const shape *first, shape_type second_type,
                     const shape *second, double reach);

#endif
