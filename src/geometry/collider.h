// A shape with all that contact needs of it.
#ifndef GEOMETRY_COLLIDER_H
#define GEOMETRY_COLLIDER_H

#include "src/geometry/height_field.h"
#include "src/geometry/hull.h"
#include "src/geometry/shape.h"
#include "src/geometry/solid_mesh.h"

// A mesh's vertices are its size times its hull's, so its size is a scale and may be negative.
typedef struct {
    shape shape;
    shape_type type;
    const hull *hull;          // of a mesh
    const height_field *field; // of a height field
    const solid_mesh *solid;   // of a mesh, for distances alone; it need not be convex
} collider;

#endif
