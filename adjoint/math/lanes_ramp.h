#ifndef ADJOINT_MATH_LANES_RAMP_H
#define ADJOINT_MATH_LANES_RAMP_H

#include "src/math/lanes_ramp.h"

INLINED lanes lanes_ramp_adjoint(lanes x, real width, lanes ramp_bar)
{
    return lanes_where(x > 0, lanes_select(x < width, x * (1 / width) * ramp_bar, ramp_bar));
}

#endif
