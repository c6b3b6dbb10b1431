// The contact law: the change of a point's velocity at a surface, in one substep.
//
// With u the velocity relative to the surface, n the normal and u_n = u . n < 0:
//   change = B (p n - min(1, mu p / |u_t|) u_t),  p = -(1 + e) u_n.
// Nothing happens to a point that does not approach.
#ifndef COUPLING_LAW_H
#define COUPLING_LAW_H

#include "src/math/mat3.h"
#include "src/math/ramp.h"

// The same struct holds the cotangents.
typedef struct {
    vec3 normal;
    double weight;      // B, from 0 to 1
    double friction;    // mu
    double restitution; // e
} contact_law;

// B: 1 on and inside the surface, and 0 from the softness `width` [m] on. Two derivatives are
// continuous, so
// a face that lies on a plane of grid nodes is not at a kink.
static inline double contact_weight(double distance, double width)
{
    if (distance <= 0) return 1;
    if (distance >= width) return 0;
    return smooth_step(1 - distance / width);
}

// The terms of the law for a point that approaches.
typedef struct {
    vec3 slip;      // u_t
    vec3 direction; // of the slip, or zero if the point sticks
    double push;    // p
    double share;   // of the slip that friction takes away
} contact_terms;

static inline contact_terms contact_terms_of(const contact_law *law, vec3 u, double approach)
{
    contact_terms terms = {.slip = wide_scale_add(approach, law->normal, u),
                           .push = (1 + law->restitution) * approach,
                           .share = law->friction > 0};
    const double grip = law->friction * terms.push, square = vec3_dot(terms.slip, terms.slip);
    if (square > grip * grip) {
        const double inverse = 1 / sqrt(square);
        terms.direction = inverse * terms.slip;
        terms.share = inverse * grip;
    }
    return terms;
}

static inline vec3 contact_change(const contact_law *law, vec3 u)
{
    const double approach = -vec3_dot(u, law->normal);
    if (!(approach > 0)) return VEC3_ZERO;
    const contact_terms terms = contact_terms_of(law, u, approach);
    return law->weight * (terms.push * law->normal - terms.share * terms.slip);
}

// d change / d u. Returns false where that is zero because the point does not approach.
static inline bool contact_slope(const contact_law *law, vec3 u, mat3 *slope)
{
    const vec3 n = law->normal;
    const double approach = -vec3_dot(u, n);
    if (!(approach > 0)) return false;
    const contact_terms terms = contact_terms_of(law, u, approach);
    const vec3 t = terms.direction;
    const vec3 by_normal = (1 + law->restitution) * (n - law->friction * t) - terms.share * n;
    const mat3 across = mat3_scale_add(-1, mat3_outer(t, t), MAT3_IDENTITY);
    *slope =
        mat3_scale(-law->weight, mat3_scale_add(terms.share, across, mat3_outer(by_normal, n)));
    return true;
}

#endif
