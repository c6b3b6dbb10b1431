// The distances of points from the faces of a plane or a box, four points at a time.
#ifndef COUPLING_FACES_H
#define COUPLING_FACES_H

#include <stdint.h>

#include "src/geometry/collider.h"

// A bit for each point. One that has neither is out of reach.
typedef struct {
    uint64_t found; // it is within reach, and a face is its nearest part
    uint64_t open;  // it is left to distance_find
} face_points;

static inline bool has_plain_faces(const collider *target)
{
    return target->type == SHAPE_PLANE || target->type == SHAPE_BOX;
}

// For at most 64 points and a reach [m]. Those that are found get their distances [m] and normals,
// and the others' may be overwritten.
face_points faces_find(const collider *target, const vec3 *points, int count, double reach,
                       double *distances, vec3 *normals);

#endif
