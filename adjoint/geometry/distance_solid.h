#ifndef ADJOINT_GEOMETRY_DISTANCE_SOLID_H
#define ADJOINT_GEOMETRY_DISTANCE_SOLID_H

#include "src/geometry/distance_solid.h"

// From the cotangents of the distance and of its gradient, outward times weights. Returns the
// point's, and adds to the size's.
static inline vec3 solid_distance_adjoint(shape_type type, const solid_distance *d,
                                          double distance_bar, vec3 gradient_bar, vec3 *size_bar)
{
    // Outside, the weights are the positive excesses, normalised; inside they are constant.
    vec3 excess_bar = distance_bar * d->weights;
    if (d->distance >= TINY) {
        const vec3 weights_bar = mat3_apply_transposed(d->outward, gradient_bar);
        const vec3 is_beyond = vec3_make(d->excess[0] > 0, d->excess[1] > 0, d->excess[2] > 0);
        excess_bar += is_beyond * vec3_reject(weights_bar, d->weights) / d->distance;
    }
    *size_bar -= excess_bar;
    vec3 point_bar = mat3_apply(d->outward, excess_bar);
    if (type == SHAPE_CYLINDER && d->radius >= TINY) {
        const vec3 flat_bar = vec3_make(gradient_bar[0], gradient_bar[1], 0);
        point_bar += d->weights[0] / d->radius * vec3_reject(flat_bar, d->outward.x);
    }
    return point_bar;
}

#endif
