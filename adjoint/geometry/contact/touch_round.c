#include "src/geometry/contact/touch_round.h"
#include "adjoint/geometry/contact/touch.h"

// For center = position + along axis. `along` is the half length where the point is at an end.
static void center_adjoint(shape_type type, const shape *s, segment_point point, vec3 center_bar,
                           shape *s_bar)
{
    s_bar->position += center_bar;
    s_bar->axes.z += point.along * center_bar;
    if (type == SHAPE_CAPSULE) s_bar->size[1] += point.end * vec3_dot(center_bar, s->axes.z);
}

void touch_round_adjoint(shape_type first_type, const shape *first, shape_type second_type,
                         const shape *second, const touch *found, touch found_bar, shape *first_bar,
                         shape *second_bar)
{
    const segment_points points =
        round_points(first, round_half_length(first_type, first), second,
                     round_half_length(second_type, second), found->feature);
    const vec3 a = first->axes.z, b = second->axes.z, normal = found->normal;
    const vec3 apart = wide_scale_add(points.second.along, b, second->position) -
                       wide_scale_add(points.first.along, a, first->position);
    const double length = vec3_norm(apart);

    const double radius_bar =
        touch_from_ball_adjoint(first->size[0], normal, found->distance, &found_bar);
    first_bar->size[0] += radius_bar - found_bar.distance;
    second_bar->size[0] -= found_bar.distance;

    // Where the centres coincide the distance has only one-sided derivatives: take the normal's.
    vec3 apart_bar = found_bar.distance * normal;
    const vec3 across = vec3_cross(a, b);
    if (length >= TINY)
        apart_bar += vec3_reject(found_bar.normal, normal) / length;
    else if (vec3_norm(across) >= TINY)
        vec3_cross_adjoint(a, b, normalize_adjoint(across, found_bar.normal), &first_bar->axes.z,
                           &second_bar->axes.z);

    // A sliding point keeps its axis orthogonal to `apart`. With multipliers p and q for these two
    // conditions, adding p a.apart + q b.apart cancels the derivative in where it slides.
    const double first_slide_bar = vec3_dot(found_bar.position - apart_bar, a);
    const double second_slide_bar = vec3_dot(apart_bar, b);
    double p = points.first.end ? 0 : first_slide_bar;
    double q = points.second.end ? 0 : -second_slide_bar;
    if (!points.first.end && !points.second.end) {
        const double ab = vec3_dot(a, b), determinant = vec3_dot(across, across);
        p = (first_slide_bar + ab * second_slide_bar) / determinant;
        q = -(second_slide_bar + ab * first_slide_bar) / determinant;
    }
    apart_bar += p * a + q * b;
    first_bar->axes.z += p * apart;
    second_bar->axes.z += q * apart;

    center_adjoint(first_type, first, points.first, found_bar.position - apart_bar, first_bar);
    center_adjoint(second_type, second, points.second, apart_bar, second_bar);
}
