// What contact, collisions and liquids share: a push that sets in smoothly, and Coulomb's friction.
#ifndef PBD_CONTACT_LAW_H
#define PBD_CONTACT_LAW_H

#include "src/math/ramp.h"
#include "src/pbd/stage.h"

// [s] in which an overlap that points start with goes away.
#define PBD_PARTING_TIME 0.25

// [m] a way in one substep that counts as rest. It is more than gravity's, so what lies on a
// surface does not bounce.
static inline double pbd_slack(double substep)
{
    return substep * (0.01 + 15 * substep);
}

// Of a ramp's width. A lattice touches exactly, and there friction would stick or slip by rounding.
#define PUSH_ONSET 0.02

// Zero up to the onset, then a parabola over the width, and then a line of slope 1.
static inline double push_ramp(double x, double width)
{
    return soft_ramp(x - PUSH_ONSET * width, width);
}

// The same struct holds the cotangents.
typedef struct {
    double grip;     // the kinetic coefficient times the push
    double stiction; // the static coefficient over the kinetic one
} friction_bound;

// What friction gives of the `trial` that would stop a slip: all of it up to stiction times grip,
// and beyond that an amount that falls to the grip as 1 / |trial|^2, so that nothing jumps.
static inline vec3 friction_limit(friction_bound bound, vec3 trial)
{
    const double square = vec3_dot(trial, trial), s = bound.stiction;
    if (!(bound.grip > 0)) return VEC3_ZERO;
    if (square <= s * s * bound.grip * bound.grip) return trial;
    const double r = bound.grip / sqrt(square);
    return r * (1 + (s - 1) * s * s * r * r) * trial;
}

#endif
