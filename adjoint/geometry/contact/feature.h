#ifndef ADJOINT_GEOMETRY_CONTACT_FEATURE_H
#define ADJOINT_GEOMETRY_CONTACT_FEATURE_H

#include "adjoint/geometry/contact/convex.h"
#include "src/geometry/contact/feature.h"

// For any point of touch_convex: the search, the clipping and the choice of points only pick
// features, so they have no adjoint of their own. This includes the normal's, through the basis.
void feature_touch_adjoint(const collider *const sides[2], const touch *found, touch found_bar,
                           collider_bar *const sides_bar[2]);

#endif
