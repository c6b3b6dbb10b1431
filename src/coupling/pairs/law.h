// The impulse at one contact between two kinds of matter.
#ifndef COUPLING_PAIRS_LAW_H
#define COUPLING_PAIRS_LAW_H

#include "src/math/ramp.h"
#include "src/math/vec3.h"

// The same struct holds the cotangents.
typedef struct {
    vec3 normal;
    double aim;      // [m/s] the least u . n
    double friction; // mu
} pair_law;

// [m/s] a push sets in over this, so that a contact at rest is on no kink.
#define PUSH_ONSET 0.002

// Friction goes from sticking to sliding over this share of the grip, on either side of it.
#define GRIP_ONSET 0.1

// A contact is given at least this share of its mobility along the freest axis. Otherwise one whose
// normal is nearly held would shoot its points out sideways.
#define LEAST_MOBILITY 0.01

// y [m/s]
static inline double pair_shortfall(const pair_law *law, vec3 u)
{
    return soft_ramp(law->aim - vec3_dot(u, law->normal), PUSH_ONSET);
}

// The burden over y is the contact's inverse mass along each axis.
typedef struct {
    vec3 slip;
    double most, along; // the burden along the freest axis, and along the normal
    double mass, speed; // [kg] across the normal; [m/s] of the slip
    double push, grip;  // [N s]
    double share;       // of the slip that friction takes away
    bool slides;
} impulse_terms;

// Whether either side can move.
static inline bool burden_moves(vec3 burden)
{
    return wide_any(burden > 0);
}

static inline impulse_terms impulse_terms_of(const pair_law *law, vec3 u, double shortfall,
                                             vec3 burden)
{
    const vec3 n = law->normal;
    impulse_terms t;
    t.most = larger(larger(burden[0], burden[1]), burden[2]);
    t.along = (1 - LEAST_MOBILITY) * vec3_dot(n * n, burden) + LEAST_MOBILITY * t.most;
    t.push = shortfall * shortfall / t.along;
    t.grip = law->friction * t.push;
    t.slip = vec3_reject(u, n);
    t.speed = vec3_norm(t.slip);
    t.mass = shortfall / t.most;
    const double stop = t.mass * t.speed, excess = stop - (1 - GRIP_ONSET) * t.grip;
    t.slides = excess > 0;
    t.share = t.slides ? 1 - soft_ramp(excess, 2 * GRIP_ONSET * t.grip) / stop : law->friction > 0;
    return t;
}

// [N s]
static inline vec3 pair_impulse(const pair_law *law, vec3 u, double shortfall, vec3 burden)
{
    if (!burden_moves(burden)) return VEC3_ZERO;
    const impulse_terms t = impulse_terms_of(law, u, shortfall, burden);
    return t.push * law->normal - t.share * t.mass * t.slip;
}

#endif
