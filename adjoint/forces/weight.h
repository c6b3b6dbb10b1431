#ifndef ADJOINT_FORCES_WEIGHT_H
#define ADJOINT_FORCES_WEIGHT_H

#include "adjoint/forces/forces.h"
#include "adjoint/math/ramp.h"
#include "src/forces/weight.h"

static inline void field_offset_adjoint(const double *values, vec3 position, vec3 offset_bar,
                                        force_bar *bar)
{
    const vec3 apart = position - vec3_load(values + FORCE_POSITION);
    const vec3 axis = vec3_load(values + FORCE_AXIS), apart_bar = vec3_reject(offset_bar, axis);
    bar->position += apart_bar;
    vec3_add_to(bar->values + FORCE_POSITION, -apart_bar);
    vec3_add_to(bar->values + FORCE_AXIS,
                -vec3_dot(apart, axis) * offset_bar - vec3_dot(offset_bar, axis) * apart);
}

static inline void field_weight_adjoint(const double *values, vec3 position, double weight_bar,
                                        force_bar *bar)
{
    const double depth = edge_depth(values, position);
    bar->values[FORCE_GAIN] += weight_bar * smooth_step(depth);
    if (depth == 0 || depth == 1) return;
    const double radius_bar =
        weight_bar * values[FORCE_GAIN] * smooth_step_slope(depth) / values[FORCE_EDGE];
    bar->values[FORCE_RADIUS] += radius_bar;
    bar->values[FORCE_EDGE] += radius_bar * (1 - depth);
    field_offset_adjoint(values, position,
                         -radius_bar * vec3_normalize(field_offset(values, position)), bar);
}

#endif
