// How a soft constraint answers a violation r (its distance less its margin):
//   force = -weight (J a + damping J v + spring), within the row's bounds,
// with weight = 1 / R, R = w (1 - d) / d and spring = k d r, at impedance d(r).
#ifndef RIGID_SOFTNESS_H
#define RIGID_SOFTNESS_H

#include "src/rigid/model.h"

#define LEAST_IMPEDANCE 1e-4
#define MOST_IMPEDANCE 0.9999

// For cotangents, the two pointers lead to where those accumulate.
typedef struct {
    double *solref, *solimp;
    double violation;      // r [m or rad]
    double inverse_weight; // w [1/kg]
} softness;

// The same struct holds the cotangents.
typedef struct {
    double weight;    // [kg]
    double damping;   // [1/s]
    double spring;    // [m/s^2]
    double stiffness; // k d, for rows that share one impedance [1/s^2]
} row_law;

// `least_time` is the floor on solref's time constant [s].
row_law softness_law(softness given, double least_time);

static inline double least_time_constant(const rigid_model *model)
{
    return model->options.flags.refsafe ? 2 * model->substep : 0;
}

// d = start + rise (end - start). As x = |r| / width goes from 0 to 1, so does the rise, along two
// power curves that meet at the midpoint: each is span (reach / span)^power from its own end.
typedef struct {
    double start, end, width, midpoint, power; // solimp, within its limits
    double x, span, ratio, curve, rise, value;
    bool is_curved, is_upper;
} impedance;

static inline impedance impedance_at(const double solimp[5], double violation)
{
    impedance d = {.start = clamp(solimp[0], LEAST_IMPEDANCE, MOST_IMPEDANCE),
                   .end = clamp(solimp[1], LEAST_IMPEDANCE, MOST_IMPEDANCE),
                   .width = solimp[2],
                   .midpoint = clamp(solimp[3], LEAST_IMPEDANCE, MOST_IMPEDANCE),
                   .power = larger(solimp[4], 1),
                   .rise = 0.5};
    if (d.width > TINY) {
        d.x = fabs(violation) / d.width;
        d.is_curved = d.x > 0 && d.x < 1;
        d.rise = d.x > 0;
    }
    if (d.is_curved) {
        d.is_upper = d.x > d.midpoint;
        d.span = d.is_upper ? 1 - d.midpoint : d.midpoint;
        d.ratio = (d.is_upper ? 1 - d.x : d.x) / d.span;
        d.curve = d.span * (d.power == 2 ? d.ratio * d.ratio : pow(d.ratio, d.power));
        d.rise = d.is_upper ? 1 - d.curve : d.curve;
    }
    d.value = d.start + d.rise * (d.end - d.start);
    return d;
}

typedef struct {
    double stiffness, damping; // k [1/s^2], b [1/s]
} spring_damper;

// From a time constant and a damping ratio, or from their negatives directly.
static inline spring_damper reference_gains(const double solref[2], double least_time, double end)
{
    if (solref[0] <= 0) return (spring_damper){-solref[0] / (end * end), -solref[1] / end};
    const double scaled = end * larger(solref[0], least_time);
    return (spring_damper){1 / (scaled * scaled * solref[1] * solref[1]), 2 / scaled};
}

// The law's damping alone, which does not depend on the violation.
static inline double softness_damping(softness given, double least_time)
{
    const double end = clamp(given.solimp[1], LEAST_IMPEDANCE, MOST_IMPEDANCE);
    return reference_gains(given.solref, least_time, end).damping;
}

#endif
