// Noise: each point has an acceleration of its own, which passes smoothly through a new draw from
// strength [-1, 1]^3 at each whole number of frequency t + phase. It is a function of time and not
// of the substep's number, so a shorter substep gives the same motion.
#ifndef FORCES_NOISE_H
#define FORCES_NOISE_H

#include "src/forces/weight.h"

enum { NOISE_STRENGTH = FORCE_OWN_VALUES, NOISE_FREQUENCY, NOISE_PHASE, NOISE_VALUES };

// The draws before and after the query's time, and how far it is between them.
typedef struct {
    vec3 before, after;
    double share;
} noise_span;

noise_span noise_span_of(const force_query *query);

static inline vec3 noise_pattern(noise_span span)
{
    return span.before + smooth_step(span.share) * (span.after - span.before);
}

extern const force_kind noise_force;

#endif
