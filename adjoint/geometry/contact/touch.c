#include "adjoint/geometry/contact/touch.h"

void touch_find_adjoint(shape_type first_type, const shape *first, shape_type second_type,
                        const shape *second, const touch *found, touch found_bar, shape *first_bar,
                        shape *second_bar)
{
    if (first_type == SHAPE_PLANE)
        touch_plane_adjoint(first, second_type, second, found, found_bar, first_bar, second_bar);
    else if (second_type <= SHAPE_CAPSULE)
        touch_round_adjoint(first_type, first, second_type, second, found, found_bar, first_bar,
                            second_bar);
    else
        touch_solid_adjoint(first, second_type, second, found, found_bar, first_bar, second_bar);
}

void touch_axes_adjoint(vec3 normal, vec3 hint, mat3 axes_bar, vec3 *normal_bar, vec3 *hint_bar)
{
    const bool is_usable = touch_hint_is_usable(normal, hint);
    if (!is_usable) hint = touch_fallback_hint(normal);
    const vec3 across = vec3_reject(hint, normal);

    vec3_cross_adjoint(normal, vec3_normalize(across), axes_bar.z, &axes_bar.x, &axes_bar.y);
    const vec3 across_bar = normalize_adjoint(across, axes_bar.y);
    *normal_bar +=
        axes_bar.x - vec3_dot(hint, normal) * across_bar - vec3_dot(across_bar, normal) * hint;
    if (is_usable) *hint_bar += vec3_reject(across_bar, normal);
}
