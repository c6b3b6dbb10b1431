#include "adjoint/geometry/contact/touch.h"
#include "adjoint/geometry/distance_solid.h"

void touch_solid_adjoint(const shape *sphere, shape_type type, const shape *solid,
                         const touch *found, touch found_bar, shape *sphere_bar, shape *solid_bar)
{
    const vec3 apart = sphere->position - solid->position;
    const solid_distance d =
        solid_distance_at(type, solid->size, mat3_apply_transposed(solid->axes, apart));
    const vec3 gradient = mat3_apply(d.outward, d.weights);

    const double radius_bar =
        touch_from_ball_adjoint(sphere->size[0], found->normal, found->distance, &found_bar);
    sphere_bar->size[0] += radius_bar - found_bar.distance;
    const vec3 gradient_bar =
        mat3_apply_adjoint(solid->axes, gradient, -found_bar.normal, &solid_bar->axes);
    const vec3 point_bar =
        solid_distance_adjoint(type, &d, found_bar.distance, gradient_bar, &solid_bar->size);
    const vec3 apart_bar =
        mat3_apply_transposed_adjoint(solid->axes, apart, point_bar, &solid_bar->axes);
    sphere_bar->position += found_bar.position + apart_bar;
    solid_bar->position -= apart_bar;
}
