#ifndef ADJOINT_GEOMETRY_CONTACT_COLLIDE_H
#define ADJOINT_GEOMETRY_CONTACT_COLLIDE_H

#include "adjoint/geometry/contact/feature.h"
#include "src/geometry/contact/collide.h"

// Adds the derivatives of one point of collide or collide_nearest to both colliders'.
void collide_adjoint(const collider *first, const collider *second, const touch *found,
                     touch found_bar, collider_bar *first_bar, collider_bar *second_bar);

void touch_terrain_adjoint(const collider *terrain, const collider *other, const touch *found,
                           touch found_bar, collider_bar *terrain_bar, collider_bar *other_bar);

#endif
