// Contact points and the signed distance of any two shapes, of which at most one is a plane or a
// height field. The first type is never later than the second.
#ifndef GEOMETRY_CONTACT_COLLIDE_H
#define GEOMETRY_CONTACT_COLLIDE_H

#include "src/geometry/contact/touch_convex.h"

// The points whose distance is at most `reach`. They are in `room`, or in `scratch` for a height
// field. Check the arena afterwards.
touch_list collide_searching(const collider *first, const collider *second, double reach,
                             arena *scratch, touch room[MOST_MANIFOLD_POINTS]);

static inline touch_list collide(const collider *first, const collider *second, double reach,
                                 arena *scratch, touch room[MOST_MANIFOLD_POINTS])
{
    if (!touch_has_closed_form(first->type, second->type))
        return collide_searching(first, second, reach, scratch, room);
    return (touch_list){
        room, touch_find(first->type, &first->shape, second->type, &second->shape, reach, room)};
}

// The point that gives the signed distance, if that is at most `reach`. Check the arena afterwards.
bool collide_nearest(const collider *first, const collider *second, double reach, arena *scratch,
                     touch *nearest);

#endif
