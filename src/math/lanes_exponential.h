// The logarithm and the exponential in every lane, to a few units of the last place.
#ifndef MATH_LANES_EXPONENTIAL_H
#define MATH_LANES_EXPONENTIAL_H

#include "src/math/lanes.h"

#if SINGLE_PRECISION
typedef uint32_t lane_word __attribute__((vector_size(sizeof(lanes))));
enum { FRACTION_BITS = 23, EXPONENT_BIAS = 127, LOG_TERMS = 6, EXP_TERMS = 8 };
#else
typedef uint64_t lane_word __attribute__((vector_size(sizeof(lanes))));
enum { FRACTION_BITS = 52, EXPONENT_BIAS = 1023, LOG_TERMS = 10, EXP_TERMS = 14 };
#endif

// A whole number that is added to this appears in the sum's last bits.
#define WHOLE_SHIFT ((real)(3LL << (FRACTION_BITS - 1)))

// For positive, normal numbers. With x = 2^e m and m within a factor of sqrt 2 from 1,
//   ln x = e ln 2 + 2 (z + z^3 / 3 + ...),  z = (m - 1) / (m + 1).
INLINED lanes lanes_log(lanes x)
{
    static const double series[] = {2,       2. / 3,  2. / 5,  2. / 7,  2. / 9,
                                    2. / 11, 2. / 13, 2. / 15, 2. / 17, 2. / 19};
    const lane_word one = (lane_word)lanes_splat(1);
    const lane_word biased =
        ((lane_word)x + one - (lane_word)lanes_splat(M_SQRT1_2)) >> FRACTION_BITS;
    const lanes m = (lanes)((lane_word)x + one - (biased << FRACTION_BITS));
    const lanes e =
        (lanes)(biased + (lane_word)lanes_splat(WHOLE_SHIFT)) - (WHOLE_SHIFT + EXPONENT_BIAS);
    const lanes z = (m - 1) / (m + 1);
    return lanes_multiply_add(z, lanes_polynomial(z * z, series, LOG_TERMS), e * (real)M_LN2);
}

// e^x = 2^n e^r with |r| <= ln(2) / 2. It is exactly 1 at 0, and level beyond 80 either way.
INLINED lanes lanes_exp(lanes x)
{
    static const double series[] = {1,
                                    1,
                                    1. / 2,
                                    1. / 6,
                                    1. / 24,
                                    1. / 120,
                                    1. / 720,
                                    1. / 5040,
                                    1. / 40320,
                                    1. / 362880,
                                    1. / 3628800,
                                    1. / 39916800,
                                    1. / 479001600,
                                    1. / 6227020800};
    const double coarse_log_2 = 0.693359375, rest_of_log_2 = -2.1219444005469058e-4;
    x = lanes_at_most(lanes_at_least(x, lanes_splat(-80)), lanes_splat(80));
    const lanes shifted = lanes_multiply_add(x, lanes_splat(M_LOG2E), lanes_splat(WHOLE_SHIFT));
    const lanes n = shifted - WHOLE_SHIFT;
    const lanes r = lanes_multiply_add(n, lanes_splat(-rest_of_log_2),
                                       lanes_multiply_add(n, lanes_splat(-coarse_log_2), x));
    const lanes power = (lanes)(((lane_word)shifted + EXPONENT_BIAS) << FRACTION_BITS);
    return power * lanes_polynomial(r, series, EXP_TERMS);
}

// (a - b) / gap, where gap = ln a - ln b. Where they are close this is the series of
// (a + b) tanh(gap / 2) / gap, which does not cancel.
INLINED lanes lanes_exp_slope(lanes a, lanes b, lanes gap)
{
    static const double series[] = {1. / 2, -1. / 24, 1. / 240, -17. / 40320};
    const lane_mask is_close = lanes_absolute(gap) < (real)(SINGLE_PRECISION ? 0.4 : 0.04);
    return lanes_select(is_close, (a + b) * lanes_polynomial(gap * gap, series, 4),
                        (a - b) / lanes_select(is_close, lanes_splat(1), gap));
}

#endif
