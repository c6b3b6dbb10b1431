#include "src/geometry/touch_solid.h"
#include "adjoint/geometry/touch.h"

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

    // Outside, the weights are the positive excesses, normalised; inside they are constant.
    vec3 excess_bar = found_bar.distance * d.weights;
    if (d.distance >= TINY) {
        const vec3 weights_bar = mat3_apply_transposed(d.outward, gradient_bar);
        const vec3 is_beyond = vec3_make(d.excess[0] > 0, d.excess[1] > 0, d.excess[2] > 0);
        excess_bar += is_beyond * vec3_reject(weights_bar, d.weights) / d.distance;
    }
    solid_bar->size -= excess_bar;
    vec3 point_bar = mat3_apply(d.outward, excess_bar);
    if (type == SHAPE_CYLINDER && d.radius >= TINY) {
        const vec3 flat_bar = vec3_make(gradient_bar[0], gradient_bar[1], 0);
        point_bar += d.weights[0] / d.radius * vec3_reject(flat_bar, d.outward.x);
    }

    const vec3 apart_bar =
        mat3_apply_transposed_adjoint(solid->axes, apart, point_bar, &solid_bar->axes);
    sphere_bar->position += found_bar.position + apart_bar;
    solid_bar->position -= apart_bar;
}
