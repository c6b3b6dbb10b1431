#ifndef ADJOINT_COUPLING_LAW_H
#define ADJOINT_COUPLING_LAW_H

#include "src/coupling/law.h"

// Returns the distance's cotangent.
static inline double contact_weight_adjoint(double distance, double width, double weight_bar,
                                            double *width_bar)
{
    if (distance <= 0 || distance >= width) return 0;
    const double share = distance / width, s = 1 - share;
    const double distance_bar = -30 * s * s * share * share * weight_bar / width;
    *width_bar -= share * distance_bar;
    return distance_bar;
}

// Returns u's cotangent.
static inline vec3 contact_change_adjoint(const contact_law *law, vec3 u, vec3 change_bar,
                                          contact_law *law_bar)
{
    const vec3 n = law->normal;
    const double approach = -vec3_dot(u, n);
    if (!(approach > 0)) return VEC3_ZERO;
    const contact_terms terms = contact_terms_of(law, u, approach);

    law_bar->weight += vec3_dot(change_bar, terms.push * n - terms.share * terms.slip);
    const vec3 full_bar = law->weight * change_bar;
    const double grip_bar = -vec3_dot(full_bar, terms.direction);
    const vec3 slip_bar = -terms.share * vec3_reject(full_bar, terms.direction);
    const double push_bar = vec3_dot(full_bar, n) + law->friction * grip_bar;
    const double approach_bar = (1 + law->restitution) * push_bar + vec3_dot(slip_bar, n);
    law_bar->friction += terms.push * grip_bar;
    law_bar->restitution += approach * push_bar;
    law_bar->normal += terms.push * full_bar + approach * slip_bar - approach_bar * u;
    return slip_bar - approach_bar * n;
}

#endif
