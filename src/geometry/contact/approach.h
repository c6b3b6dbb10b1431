// Where two convex cores are nearest, or overlap least.
#ifndef GEOMETRY_CONTACT_APPROACH_H
#define GEOMETRY_CONTACT_APPROACH_H

#include "src/geometry/contact/feature.h"

typedef struct {
    vec3 normal;         // from the first to the second
    vec3 leans[2];       // directions whose farthest points are the nearest ones, on curved sides
    feature features[2]; // each with its weightiest vertex first
    double distance;     // of the cores
    double tolerance;    // by which that may be too large [m]
} approach;

// The Gilbert-Johnson-Keerthi search, and then the expanding polytope if the cores overlap. These
// return false if the cores are farther apart than `reach`.
bool approach_search(const collider *const sides[2], double reach, approach *found);

// The same for two boxes, by separating axes. Where the normal is a face's, both features are
// single vertices.
bool approach_boxes(const collider *const sides[2], double reach, approach *found);

// Settles which features meet, and solves their optimality conditions to round-off. Returns
// false, and changes nothing, where they have no one solution.
bool approach_polish(const collider *const sides[2], approach *found);

#endif
