#include "src/geometry/contact/touch_plane.h"

int touch_plane(const shape *plane, shape_type type, const shape *other, double reach,
                touch touches[MOST_TOUCHES])
{
    static const int candidate_counts[SHAPE_TYPE_COUNT] = {
        [SHAPE_SPHERE] = 1,   [SHAPE_CAPSULE] = 2, [SHAPE_ELLIPSOID] = 1,
        [SHAPE_CYLINDER] = 4, [SHAPE_BOX] = 8,
    };
    const vec3 normal = plane->axes.z, up = mat3_apply_transposed(other->axes, normal);
    const double height = vec3_dot(normal, other->position - plane->position);
    const double radius = type <= SHAPE_CAPSULE ? other->size[0] : 0;
    int count = 0;
    for (int feature = 0; feature < candidate_counts[type] && count < MOST_TOUCHES; feature++) {
        const vec3 local = plane_candidate(type, other->size, up, feature);
        const double rise = vec3_dot(up, local), distance = height + rise - radius;
        if (!(distance <= reach) || (type == SHAPE_BOX && rise > 0)) continue;
        const vec3 center = other->position + mat3_apply(other->axes, local);
        touches[count] = touch_from_ball(center, radius, -normal, distance);
        touches[count].normal = normal;
        touches[count++].feature = feature;
    }
    return count;
}
