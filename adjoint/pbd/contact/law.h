#ifndef ADJOINT_PBD_CONTACT_LAW_H
#define ADJOINT_PBD_CONTACT_LAW_H

#include "adjoint/math/ramp.h"
#include "adjoint/pbd/stage.h"
#include "src/pbd/contact/law.h"

// The derivative in x. That in the width is -slope (slope / 2 + PUSH_ONSET).
static inline double push_ramp_slope(double x, double width)
{
    x -= PUSH_ONSET * width;
    return x > 0 ? soft_ramp_slope(x, width) : 0;
}

// Returns the trial's cotangent, and sets the bound's. A grip of 0 has the slope from above.
static inline vec3 friction_limit_adjoint(friction_bound bound, vec3 trial, vec3 limited_bar,
                                          friction_bound *bound_bar)
{
    const double square = vec3_dot(trial, trial), s = bound.stiction;
    *bound_bar = (friction_bound){0};
    if (square <= s * s * bound.grip * bound.grip) return bound.grip > 0 ? limited_bar : VEC3_ZERO;
    const double inverse = 1 / sqrt(square), r = bound.grip * inverse;
    const double excess = (s - 1) * s * s * r * r, share_bar = vec3_dot(limited_bar, trial);
    bound_bar->grip = share_bar * (1 + 3 * excess) * inverse;
    bound_bar->stiction = share_bar * r * r * r * s * (3 * s - 2);
    return r * (1 + excess) * limited_bar - bound_bar->grip * r * inverse * trial;
}

// For v = a - (a . n) n. Returns a's cotangent, and adds to n's.
static inline vec3 tangent_part_adjoint(vec3 a, vec3 n, vec3 v_bar, vec3 *n_bar)
{
    *n_bar -= vec3_dot(a, n) * v_bar + vec3_dot(v_bar, n) * a;
    return vec3_reject(v_bar, n);
}

#endif
