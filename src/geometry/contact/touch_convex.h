// Contact points between convex shapes, for the pairs that have no closed form.
#ifndef GEOMETRY_CONTACT_TOUCH_CONVEX_H
#define GEOMETRY_CONTACT_TOUCH_CONVEX_H

#include "src/geometry/contact/manifold.h"

// The first side may be a plane, if the second is a mesh. These write the points whose distance
// is at most `reach`, and return how many; check the arena afterwards.
int touch_convex(const collider *const sides[2], double reach, arena *scratch,
                 touch touches[MOST_MANIFOLD_POINTS]);

// The one point that gives the signed distance.
int touch_convex_nearest(const collider *const sides[2], double reach, arena *scratch,
                         touch *nearest);

#endif
