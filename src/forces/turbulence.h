// Turbulence: a stream along a sum of random waves,
//   P = sum of amplitude sin(number . (x - pos) / length + turning (frequency t + phase) + start).
// Each wave moves matter across its own direction, so P has no divergence and gathers nothing.
// Every component of P has the mean square 1.
#ifndef FORCES_TURBULENCE_H
#define FORCES_TURBULENCE_H

#include "src/forces/stream.h"
#include "src/math/wide_vec3.h"

enum {
    TURBULENCE_LENGTH = STREAM_VALUES,
    TURBULENCE_FREQUENCY,
    TURBULENCE_PHASE,
    TURBULENCE_VALUES
};
enum { WAVE_GROUP_COUNT = 6 };

// One wave in each lane. A field's constants are WAVE_GROUP_COUNT of these.
typedef struct {
    wide_vec3 numbers, amplitudes;
    wide turnings, starts; // [rad]
} wave_group;

// The place in lengths, and in the last lane the time in cycles.
static inline wide turbulence_event(const force_query *query)
{
    const double *values = query->values;
    wide event =
        (query->target->position - vec3_load(values + FORCE_POSITION)) / values[TURBULENCE_LENGTH];
    event[3] = values[TURBULENCE_FREQUENCY] * query->time + values[TURBULENCE_PHASE];
    return event;
}

static inline wide wave_angles(const wave_group *waves, wide event)
{
    wide angles = wide_scale_add(event[3], waves->turnings, waves->starts);
    angles = wide_scale_add(event[0], waves->numbers.x, angles);
    angles = wide_scale_add(event[1], waves->numbers.y, angles);
    return wide_scale_add(event[2], waves->numbers.z, angles);
}

// The sum of the lanes' vectors, each times its weight.
static inline vec3 wave_sum(wide_vec3 vectors, wide weights)
{
    return wide_sums(weights * vectors.x, weights * vectors.y, weights * vectors.z, VEC3_ZERO);
}

extern const force_kind turbulence_force;

#endif
