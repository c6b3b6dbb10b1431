#include "src/geometry/contact/touch_round.h"

int touch_round(shape_type first_type, const shape *first, shape_type second_type,
                const shape *second, double reach, touch touches[MOST_TOUCHES])
{
    const double first_half = round_half_length(first_type, first);
    const double second_half = round_half_length(second_type, second);
    const vec3 area = first_half * second_half * vec3_cross(first->axes.z, second->axes.z);
    const bool is_parallel = first_type == SHAPE_CAPSULE && vec3_dot(area, area) < TINY;
    const int end = is_parallel ? ROUND_FEATURE_COUNT : ROUND_FIRST_END;
    const double radii = first->size[0] + second->size[0];
    int count = 0;
    for (int feature = is_parallel; feature < end && count < 2; feature++) {
        const segment_points points = round_points(first, first_half, second, second_half, feature);
        const vec3 center = wide_scale_add(points.first.along, first->axes.z, first->position);
        const vec3 apart =
            wide_scale_add(points.second.along, second->axes.z, second->position) - center;
        const double square = vec3_dot(apart, apart);
        if (!(square <= (radii + reach) * (radii + reach))) continue;
        const double length = sqrt(square);
        const vec3 normal =
            length < TINY ? round_fallback_normal(first, second) : apart * (1 / length);
        touches[count] = touch_from_ball(center, first->size[0], normal, length - radii);
        touches[count++].feature = feature;
    }
    return count;
}
