// Primitive shapes, placed in space.
#ifndef GEOMETRY_SHAPE_H
#define GEOMETRY_SHAPE_H

#include "src/math/mat3.h"

// In the order that decides the direction of a contact's normal: from the earlier to the later.
typedef enum {
    SHAPE_PLANE, // the half space z <= 0
    SHAPE_HEIGHT_FIELD,
    SHAPE_SPHERE,    // size: radius
    SHAPE_CAPSULE,   // size: radius, half length along z
    SHAPE_ELLIPSOID, // size: the three radii
    SHAPE_CYLINDER,  // size: radius, half length along z
    SHAPE_BOX,       // size: the three half lengths
    SHAPE_MESH,      // its convex hull
    SHAPE_TYPE_COUNT
} shape_type;

// A type's pose and size. The same struct holds their cotangents.
typedef struct {
    vec3 position;
    mat3 axes;
    vec3 size;
} shape;

const char *shape_name(shape_type type);

// Planes and height fields meet bounded convex shapes, and not each other.
static inline bool shapes_can_meet(shape_type a, shape_type b)
{
    return a > SHAPE_HEIGHT_FIELD || b > SHAPE_HEIGHT_FIELD;
}

// How many entries of the size a type reads.
int shape_size_count(shape_type type);

// The radius of the least sphere about the position that holds the shape; infinite for a plane.
double shape_radius(shape_type type, vec3 size);

#endif
