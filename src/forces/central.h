// Fields about a centre or an axis. With the offset r and s = sqrt(r^2 + core^2), the vector
// n = r / s is smooth in the core and of unit length far outside it.
//   point   (core / s)^falloff times a stream along n
//   vortex  (core / s)^falloff times a stream along axis x n, less pull n
#ifndef FORCES_CENTRAL_H
#define FORCES_CENTRAL_H

#include "src/forces/stream.h"
#include "src/forces/weight.h"

enum { CENTRAL_CORE = STREAM_VALUES, CENTRAL_FALLOFF, POINT_VALUES };
enum { VORTEX_PULL = POINT_VALUES, VORTEX_VALUES };

typedef struct {
    vec3 outward;   // n
    double inverse; // 1 / s
    double fade;    // (core / s)^falloff
} central_place;

static inline central_place central_place_of(const force_query *query)
{
    const double core = query->values[CENTRAL_CORE], falloff = query->values[CENTRAL_FALLOFF];
    const vec3 offset = field_offset(query->values, query->target->position);
    const double inverse = 1 / sqrt(vec3_dot(offset, offset) + core * core);
    return (central_place){inverse * offset, inverse,
                           falloff == 0 ? 1 : pow(core * inverse, falloff)};
}

// Before it fades.
static inline force_effect vortex_whirl(const double *values, vec3 outward)
{
    force_effect effect =
        stream_effect(values, vec3_cross(vec3_load(values + FORCE_AXIS), outward));
    effect.push -= values[VORTEX_PULL] * outward;
    return effect;
}

extern const force_kind point_force, vortex_force;

#endif
