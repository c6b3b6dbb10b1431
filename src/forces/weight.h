// How much of a field's effect a place gets: the gain, times a share that is 1 within the radius
// and 0 beyond its edge.
#ifndef FORCES_WEIGHT_H
#define FORCES_WEIGHT_H

#include "src/forces/kind.h"
#include "src/math/ramp.h"

// [m] from the field's position, or across its axis if it has one.
static inline vec3 field_offset(const double *values, vec3 position)
{
    return vec3_reject(position - vec3_load(values + FORCE_POSITION),
                       vec3_load(values + FORCE_AXIS));
}

// How far a place is through the edge, from 0 at the outside to 1 at the radius.
static inline double edge_depth(const double *values, vec3 position)
{
    if (values[FORCE_EDGE] == 0) return 1;
    const double beyond = vec3_norm(field_offset(values, position)) - values[FORCE_RADIUS];
    return clamp(1 - beyond / values[FORCE_EDGE], 0, 1);
}

static inline double field_weight(const double *values, vec3 position)
{
    return values[FORCE_GAIN] * smooth_step(edge_depth(values, position));
}

#endif
