// Overlapping pairs among many balls, by sorting along one axis and sweeping. Where too many lie
// abreast for that, a tree of boxes finds the same pairs in O(n log n).
#ifndef GEOMETRY_SWEEP_H
#define GEOMETRY_SWEEP_H

#include "src/base/arena.h"
#include "src/math/vec3.h"

// Calls `visit` once for each pair of the listed balls whose surfaces meet, in no stated order.
// Balls that are not finite meet nothing. Returns false if there is no memory.
bool sweep_overlaps(const vec3 *centers, const double *radii, const int *listed, int count,
                    arena *scratch, void (*visit)(void *context, int a, int b), void *context);

#endif
