// The soft ramp of ramp.h in every lane.
#ifndef MATH_LANES_RAMP_H
#define MATH_LANES_RAMP_H

#include "src/math/lanes.h"

INLINED lanes lanes_ramp(lanes x, real width)
{
    return lanes_where(x > 0, lanes_select(x < width, x * x * (1 / (2 * width)), x - width / 2));
}

#endif
