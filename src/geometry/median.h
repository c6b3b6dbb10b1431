// Parting points at their median, as a balanced tree does at each level.
#ifndef GEOMETRY_MEDIAN_H
#define GEOMETRY_MEDIAN_H

#include "src/math/vec3.h"

typedef struct {
    double at[3];
    int index; // among those given
} tree_point;

// Reorders the points from `first` to before `end`, so that none before `middle` lies beyond one
// from there on, along the longest axis of their bounding box, which has this size.
void median_part(tree_point *points, int first, int middle, int end, vec3 size);

#endif
