#ifndef ADJOINT_MATH_VEC3_H
#define ADJOINT_MATH_VEC3_H

#include "src/math/vec3.h"

// The share of a maximum's cotangent that goes to `a`: all, none, or half at a tie.
static inline double larger_share(double a, double b)
{
    return a > b ? 1 : a < b ? 0 : 0.5;
}

// Returns x's share of y_bar for y = clamp(x, range[0], range[1]), and adds the rest to the
// range's. A value on a bound counts as inside, so that a search can leave the bound.
static inline double clamp_adjoint(double x, const double range[2], double y_bar,
                                   double range_bar[2])
{
    if (x >= range[0] && x <= range[1]) return y_bar;
    range_bar[x < range[0] ? 0 : 1] += y_bar;
    return 0;
}

static inline void vec3_cross_adjoint(vec3 a, vec3 b, vec3 c_bar, vec3 *a_bar, vec3 *b_bar)
{
    *a_bar += vec3_cross(b, c_bar);
    *b_bar += vec3_cross(c_bar, a);
}

// Returns a_bar for n = a / |a|: dn/da = (1 - n n^T) / |a|. Quaternions may use it too.
static inline wide normalize_adjoint(wide a, wide n_bar)
{
    const double inverse = 1 / sqrt(wide_sum(a * a));
    return inverse * vec3_reject(n_bar, inverse * a);
}

#endif
