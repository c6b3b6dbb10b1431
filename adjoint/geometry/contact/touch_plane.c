#include "src/geometry/contact/touch_plane.h"
#include "adjoint/geometry/contact/touch.h"

// Adds to size_bar, and returns up_bar.
static vec3 plane_candidate_adjoint(shape_type type, vec3 size, vec3 up, int feature,
                                    vec3 local_bar, vec3 *size_bar)
{
    switch (type) {
    case SHAPE_CAPSULE:
        (*size_bar)[1] += vec3_dot(local_bar, plane_capsule_signs(feature));
        return VEC3_ZERO;
    case SHAPE_BOX: *size_bar += local_bar * plane_box_signs(feature); return VEC3_ZERO;
    case SHAPE_ELLIPSOID: {
        const vec3 scaled_bar = normalize_adjoint(size * up, -size * local_bar);
        *size_bar += scaled_bar * up - local_bar * vec3_normalize(size * up);
        return scaled_bar * size;
    }
    case SHAPE_CYLINDER: {
        const rim_point rim = plane_rim_point(up, feature);
        *size_bar += vec3_make(vec3_dot(local_bar, rim_direction(rim)), local_bar[2] * rim.cap, 0);
        if (rim.slope < TINY) return VEC3_ZERO;
        const vec3 flat_bar = size[0] * vec3_make(local_bar[0], local_bar[1], 0);
        const vec3 radial_bar =
            rim.along * flat_bar + rim.across * vec3_cross(flat_bar, vec3_unit(2));
        return vec3_reject(radial_bar, rim.radial) * (-1 / rim.slope);
    }
    default: return VEC3_ZERO;
    }
}

void touch_plane_adjoint(const shape *plane, shape_type type, const shape *other,
                         const touch *found, touch found_bar, shape *plane_bar, shape *other_bar)
{
    const vec3 normal = plane->axes.z, up = mat3_apply_transposed(other->axes, normal);
    const double radius = type <= SHAPE_CAPSULE ? other->size[0] : 0;
    const vec3 local = plane_candidate(type, other->size, up, found->feature);
    const vec3 center = other->position + mat3_apply(other->axes, local);

    // The ball looks against the normal; distance = normal . (center - plane) - radius.
    found_bar.normal = -found_bar.normal;
    const double radius_bar = touch_from_ball_adjoint(radius, -normal, found->distance, &found_bar);
    if (type <= SHAPE_CAPSULE) other_bar->size[0] += radius_bar - found_bar.distance;
    const vec3 center_bar = found_bar.position + found_bar.distance * normal;
    other_bar->position += center_bar;
    plane_bar->position -= found_bar.distance * normal;

    const vec3 local_bar = mat3_apply_adjoint(other->axes, local, center_bar, &other_bar->axes);
    const vec3 up_bar =
        plane_candidate_adjoint(type, other->size, up, found->feature, local_bar, &other_bar->size);
    plane_bar->axes.z +=
        found_bar.distance * (center - plane->position) - found_bar.normal +
        mat3_apply_transposed_adjoint(other->axes, normal, up_bar, &other_bar->axes);
}
