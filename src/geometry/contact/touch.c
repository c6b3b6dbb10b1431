#include "src/geometry/contact/touch.h"

#include "src/geometry/contact/touch_plane.h"
#include "src/geometry/contact/touch_round.h"
#include "src/geometry/contact/touch_solid.h"

int touch_find(shape_type first_type, const shape *first, shape_type second_type,
               const shape *second, double reach, touch touches[MOST_TOUCHES])
{
    if (first_type == SHAPE_PLANE) return touch_plane(first, second_type, second, reach, touches);
    if (second_type <= SHAPE_CAPSULE)
        return touch_round(first_type, first, second_type, second, reach, touches);
    touches[0] = touch_solid(first, second_type, second);
    return touches[0].distance <= reach;
}
