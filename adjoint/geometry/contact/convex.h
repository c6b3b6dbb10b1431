#ifndef ADJOINT_GEOMETRY_CONTACT_CONVEX_H
#define ADJOINT_GEOMETRY_CONTACT_CONVEX_H

#include "adjoint/geometry/height_field.h"
#include "adjoint/math/mat3.h"
#include "src/geometry/contact/convex.h"

typedef struct {
    shape shape;
    vec3 *vertices;         // of a mesh's hull, or NULL where those are constant
    height_field_bar field; // of a height field
} collider_bar;

// Adds to c_bar, and returns the direction's cotangent.
vec3 convex_vertex_adjoint(const collider *c, int id, vec3 direction, vec3 vertex_bar,
                           collider_bar *c_bar);

#endif
