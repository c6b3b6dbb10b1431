// Sines of four angles at once.
#ifndef MATH_TRIGONOMETRY_H
#define MATH_TRIGONOMETRY_H

#include "src/math/vec3.h"

// sin x and 1 - cos x, to a few units of 1e-16. The angle is reduced to |x| <= pi, and Taylor
// series give the sine and cosine of its half.
static inline void wide_sine_versine(wide x, wide *sine, wide *versine)
{
    // 2 pi in two parts. The first has 33 bits, so its multiples are exact up to 2^20 turns.
    const double turn_high = 0x1.921fb544p+2, turn_low = 0x1.0b4611a626331p-32;
    const double rounder = 0x1.8p52, most_angle = 1e6;
    if (!(wide_sum(x * x) < most_angle * most_angle))
        for (int lane = 0; lane < WIDE_LANES; lane++)
            if (!(fabs(x[lane]) < most_angle)) x[lane] = atan2(sin(x[lane]), cos(x[lane]));
    const wide turns = (x * (1 / (2 * PI)) + rounder) - rounder;
    const wide half = 0.5 * ((x - turns * turn_high) - turns * turn_low), square = half * half;

    // 1 / n! for n = 21, 19, ..., 1 and for n = 20, 18, ..., 0
    static const double odd[] = {1 / 51090942171709440000.,
                                 1 / 121645100408832000.,
                                 1 / 355687428096000.,
                                 1 / 1307674368000.,
                                 1 / 6227020800.,
                                 1 / 39916800.,
                                 1 / 362880.,
                                 1 / 5040.,
                                 1 / 120.,
                                 1 / 6.,
                                 1};
    static const double even[] = {1 / 2432902008176640000.,
                                  1 / 6402373705728000.,
                                  1 / 20922789888000.,
                                  1 / 87178291200.,
                                  1 / 479001600.,
                                  1 / 3628800.,
                                  1 / 40320.,
                                  1 / 720.,
                                  1 / 24.,
                                  1 / 2.,
                                  1};
    wide half_sine = wide_splat(odd[0]), half_cosine = wide_splat(even[0]);
    for (size_t n = 1; n < sizeof odd / sizeof *odd; n++) {
        half_sine = wide_multiply_add(-square, half_sine, wide_splat(odd[n]));
        half_cosine = wide_multiply_add(-square, half_cosine, wide_splat(even[n]));
    }
    half_sine *= half;
    *sine = 2 * half_sine * half_cosine;
    *versine = 2 * half_sine * half_sine;
}

#endif
