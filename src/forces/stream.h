// Fields that push along a pattern P, which has no unit, and drag towards a flow along it:
//   a = strength P + rate (speed P - v)
#ifndef FORCES_STREAM_H
#define FORCES_STREAM_H

#include "src/forces/kind.h"

enum { STREAM_STRENGTH = FORCE_OWN_VALUES, STREAM_SPEED, STREAM_RATE, STREAM_VALUES };

// clang-format off
#define STREAM_QUANTITIES                                               \
    {"strength", "m/s^2", STREAM_STRENGTH, 1, .lower = -INFINITY},      \
    {"speed", "m/s", STREAM_SPEED, 1, .lower = -INFINITY},              \
    {"rate", "1/s", STREAM_RATE, 1, .lower = 0}
// clang-format on

static inline force_effect stream_effect(const double *values, vec3 pattern)
{
    const double rate = values[STREAM_RATE];
    return (force_effect){values[STREAM_STRENGTH] * pattern, rate * values[STREAM_SPEED] * pattern,
                          rate};
}

#endif
