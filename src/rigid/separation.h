// The signed distance between two geoms, whether or not they may collide.
#ifndef RIGID_SEPARATION_H
#define RIGID_SEPARATION_H

#include "src/rigid/collision.h"

// The same struct holds the cotangents.
typedef struct {
    double distance; // negative where they overlap [m]
    vec3 normal;     // from geom a to geom b
    vec3 from, to;   // on their surfaces: to - from = distance normal
} separation;

typedef struct {
    separation value; // beyond the cutoff the distance is the cutoff, and the rest is zero
    bool is_within;   // the cutoff
    bool is_swapped;  // geom a is the pair's second
    geom_pair geoms;
    touch point;
} found_separation;

// Planes and height fields have no distance from each other.
static inline bool separation_is_defined(shape_type a, shape_type b)
{
    return shapes_can_meet(a, b);
}

// Returns false if there is no memory.
bool separation_find(const rigid_system *system, const kinematics *placed, int a, int b,
                     double cutoff, arena *scratch, found_separation *found);

#endif
