// The solid below one triangle of a height field, as a convex shape.
#ifndef GEOMETRY_CONTACT_PRISM_H
#define GEOMETRY_CONTACT_PRISM_H

#include "src/geometry/collider.h"

// Vertices 0 to 2 are the triangle's nodes, and 3 to 5 lie below them on the base. The struct
// points into itself, so it must stay where it was filled.
typedef struct {
    collider collider; // a mesh
    hull hull;         // its centre is in the field's frame
    vec3 vertices[6], normals[5];
    int nodes[3];
} prism;

void prism_fill(prism *p, const collider *terrain, int triangle);

#endif
