// Smooth stand-ins for a corner and for a step, so that a body at rest is on no kink.
#ifndef MATH_RAMP_H
#define MATH_RAMP_H

// max(x, 0) with a parabola from 0 to `width`, and a straight line of slope 1 beyond.
static inline double soft_ramp(double x, double width)
{
    return !(x > 0) ? 0 : x < width ? x * x / (2 * width) : x - width / 2;
}

// From 0 to 1 as t goes from 0 to 1, with no slope or curvature at either end.
static inline double smooth_step(double t)
{
    return t * t * t * (10 + t * (6 * t - 15));
}

#endif
