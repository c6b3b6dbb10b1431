#ifndef ADJOINT_MATH_RAMP_H
#define ADJOINT_MATH_RAMP_H

#include "src/math/ramp.h"

// For x > 0. That in the width is minus half its square.
static inline double soft_ramp_slope(double x, double width)
{
    return x < width ? x / width : 1;
}

static inline double smooth_step_slope(double t)
{
    return 30 * t * t * (1 - t) * (1 - t);
}

#endif
