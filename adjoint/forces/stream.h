#ifndef ADJOINT_FORCES_STREAM_H
#define ADJOINT_FORCES_STREAM_H

#include "src/forces/stream.h"

// The pattern's cotangent, which does not depend on the pattern.
static inline vec3 stream_pattern_bar(const double *values, force_effect effect_bar)
{
    return values[STREAM_STRENGTH] * effect_bar.push +
           values[STREAM_RATE] * values[STREAM_SPEED] * effect_bar.carry;
}

static inline void stream_effect_adjoint(const double *values, vec3 pattern,
                                         force_effect effect_bar, double *values_bar)
{
    const double along_bar = vec3_dot(effect_bar.carry, pattern);
    values_bar[STREAM_STRENGTH] += vec3_dot(effect_bar.push, pattern);
    values_bar[STREAM_SPEED] += values[STREAM_RATE] * along_bar;
    values_bar[STREAM_RATE] += values[STREAM_SPEED] * along_bar + effect_bar.rate;
}

#endif
