// The closest point of an ellipsoid with radii e, in its own axes.
//
// That point is e^2 g, with g = p / (t + e^2) and the greatest t for which |e g| = 1. So the
// normal is g / |g|, and the signed distance is t |g|.
#ifndef GEOMETRY_DISTANCE_ELLIPSOID_H
#define GEOMETRY_DISTANCE_ELLIPSOID_H

#include "src/math/vec3.h"

typedef struct {
    vec3 radii, gradient; // e and g
    vec3 inverses;        // 1 / (t + e^2)
    double multiplier;    // t [m^2]
    bool is_medial;       // several points are equally close
} ellipsoid_foot;

ellipsoid_foot ellipsoid_closest(vec3 size, vec3 point);

#endif
