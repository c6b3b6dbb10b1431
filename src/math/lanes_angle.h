// Angles in every lane, to a few units of the last place.
#ifndef MATH_LANES_ANGLE_H
#define MATH_LANES_ANGLE_H

#include "src/math/lanes.h"

// As atan2, and zero at the origin. Reflections and a turn by pi / 4 leave a slope t below
// tan(pi / 8), and the polynomial is Taylor's series for atan(t) / t, economised on that range.
INLINED lanes lanes_angle(lanes y, lanes x)
{
    static const double series[] = {
#if SINGLE_PRECISION
        0.9999999993915644,
        -0.33333307474701096,
        0.1999820977883991,
        -0.14239963920044416,
        0.10572672116641742,
        -0.06032872962253854
#else
        1,
        -0.33333333333333126,
        0.19999999999942258,
        -0.1428571427937341,
        0.11111110750611304,
        -0.09090896962572438,
        0.07692047912901954,
        -0.06662979711761823,
        0.05847071977809275,
        -0.050359375323660804,
        0.037985607685565206,
        -0.01782681529846552
#endif
    };
    const lanes across = lanes_absolute(y), along = lanes_absolute(x);
    const lanes low = lanes_at_most(across, along), high = lanes_at_least(across, along);
    const lane_mask is_turned = low > (real)(M_SQRT2 - 1) * high;
    const lanes t = (low - lanes_where(is_turned, high)) /
                    lanes_at_least(high + lanes_where(is_turned, low), lanes_splat(REAL_TINY));
    lanes angle =
        lanes_multiply_add(t, lanes_polynomial(t * t, series, sizeof series / sizeof *series),
                           lanes_where(is_turned, lanes_splat(M_PI_4)));
    angle = lanes_select(across > along, (real)M_PI_2 - angle, angle);
    return lanes_times_sign(lanes_select(x < 0, (real)M_PI - angle, angle), y);
}

// Brings an angle that is within 3 pi of zero to within pi.
INLINED lanes lanes_wrap_angle(lanes angle)
{
    const lanes turn = lanes_times_sign(lanes_splat(2 * M_PI), angle);
    return angle - lanes_where(lanes_absolute(angle) > (real)M_PI, turn);
}

#endif
