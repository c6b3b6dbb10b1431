// A height field against a bounded convex shape. A touch's `feature` is its triangle.
#ifndef GEOMETRY_CONTACT_TOUCH_TERRAIN_H
#define GEOMETRY_CONTACT_TOUCH_TERRAIN_H

#include "src/geometry/contact/touch_convex.h"

// Returns the points whose distance is at most `reach`, which have no bound in number; check the
// arena afterwards.
touch_list touch_terrain(const collider *terrain, const collider *other, double reach,
                         arena *scratch);

// The deepest of those points, or the nearest where the two are apart. Returns how many it wrote.
int touch_terrain_nearest(const collider *terrain, const collider *other, double reach,
                          arena *scratch, touch *nearest);

#endif
