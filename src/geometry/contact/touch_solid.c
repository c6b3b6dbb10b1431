#include "src/geometry/contact/touch_solid.h"

#include "src/geometry/distance_solid.h"

touch touch_solid(const shape *sphere, shape_type type, const shape *solid)
{
    const vec3 point = mat3_apply_transposed(solid->axes, sphere->position - solid->position);
    const solid_distance d = solid_distance_at(type, solid->size, point);
    const vec3 normal = -mat3_apply(solid->axes, mat3_apply(d.outward, d.weights));
    return touch_from_ball(sphere->position, sphere->size[0], normal, d.distance - sphere->size[0]);
}
