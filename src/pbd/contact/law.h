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

// Of a body that has one value of it.
static inline double pbd_span_value(const pbd_span *body, const field_values *values,
                                    pbd_property property)
{
    return values->of[PB_PARAMETER][body->properties[property]];
}

// Applies a correction J [kg m] to a point.
static inline void pbd_correct(const pbd_points *points, int point, vec3 correction)
{
    if (points->weights[point] > 0)
        points->positions[point] += points->weights[point] * correction;
    else
        points->held[point] += correction;
}

// Less work takes less time than starting threads does.
static inline int pbd_stage_threads(size_t work, int threads)
{
    return work < 4096 ? 1 : threads;
}

// Turns counts into where each one's items start, with their sum at the end. False if that does
// not fit.
static inline bool counts_to_starts(int *counts, int count)
{
    int64_t sum = 0;
    for (int i = 0; i < count; i++) {
        const int own = counts[i];
        counts[i] = (int)sum;
        sum += own;
    }
    counts[count] = (int)sum;
    return sum < INT32_MAX;
}

#endif
