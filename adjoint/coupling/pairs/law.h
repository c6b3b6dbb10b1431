#ifndef ADJOINT_COUPLING_PAIRS_LAW_H
#define ADJOINT_COUPLING_PAIRS_LAW_H

#include "adjoint/math/ramp.h"
#include "src/coupling/pairs/law.h"

// Returns u's cotangent. The shortfall is positive.
static inline vec3 pair_shortfall_adjoint(const pair_law *law, vec3 u, double shortfall_bar,
                                          pair_law *law_bar)
{
    const double aim_bar =
        shortfall_bar * soft_ramp_slope(law->aim - vec3_dot(u, law->normal), PUSH_ONSET);
    law_bar->aim += aim_bar;
    law_bar->normal -= aim_bar * u;
    return -aim_bar * law->normal;
}

typedef struct {
    vec3 u, burden;
    double shortfall;
} impulse_inputs_bar;

static inline impulse_inputs_bar pair_impulse_adjoint(const pair_law *law, vec3 u, double shortfall,
                                                      vec3 burden, vec3 impulse_bar,
                                                      pair_law *law_bar)
{
    if (!burden_moves(burden)) return (impulse_inputs_bar){0};
    const impulse_terms t = impulse_terms_of(law, u, shortfall, burden);
    const vec3 n = law->normal;
    const double braking_bar = -vec3_dot(impulse_bar, t.slip);
    double push_bar = vec3_dot(impulse_bar, n), mass_bar = t.share * braking_bar;
    vec3 slip_bar = -t.share * t.mass * impulse_bar;
    if (t.slides) {
        const double stop = t.mass * t.speed, ramp_bar = -braking_bar / t.speed;
        const double slope =
            soft_ramp_slope(stop - (1 - GRIP_ONSET) * t.grip, 2 * GRIP_ONSET * t.grip);
        const double stop_bar = ramp_bar * (slope - (1 - t.share));
        const double grip_bar = -ramp_bar * slope * (1 - GRIP_ONSET + GRIP_ONSET * slope);
        mass_bar += t.speed * stop_bar;
        slip_bar += t.mass * stop_bar / t.speed * t.slip;
        push_bar += law->friction * grip_bar;
        law_bar->friction += t.push * grip_bar;
    }
    const int freest = burden[0] == t.most ? 0 : burden[1] == t.most ? 1 : 2;
    const double along_bar = -push_bar * t.push / t.along;
    const double most_bar = LEAST_MOBILITY * along_bar - mass_bar * t.mass / t.most;
    const vec3 spread_bar = (1 - LEAST_MOBILITY) * along_bar * n;
    law_bar->normal += t.push * impulse_bar + 2 * spread_bar * burden - vec3_dot(u, n) * slip_bar -
                       vec3_dot(slip_bar, n) * u;
    return (impulse_inputs_bar){vec3_reject(slip_bar, n),
                                spread_bar * n + most_bar * vec3_unit(freest),
                                2 * shortfall * push_bar / t.along + mass_bar / t.most};
}

#endif
