// An input over the steps, from its values at a few knots. Every step is a mean of nearby knots
// with weights that are not negative, so bounds on the knots hold for all steps.
#ifndef JOBS_OPTIMIZE_SPLINE_H
#define JOBS_OPTIMIZE_SPLINE_H

#include "pullback/optimize.h"
#include "src/base/arena.h"

typedef struct {
    size_t first, count; // of the knots
    double weights[4];
} blend;

typedef struct {
    pb_spline kind;
    size_t knots, steps;
    blend *blends; // by row: the last row has the last step's
} spline;

// A held knot lasts steps / knots steps. Linear ones lie evenly from the first step to the last.
// Cubic ones are the control points of a uniform B-spline, with one more beyond each end.
pb_status spline_make(arena *memory, pb_spline kind, long knots, size_t steps, spline *curve,
                      pb_error *error);

// The knots are `stride` apart.
static inline double spline_value(const spline *curve, const double *knots, size_t stride,
                                  size_t row)
{
    const blend *mix = &curve->blends[row];
    double sum = mix->weights[0] * knots[mix->first * stride];
    for (size_t k = 1; k < mix->count; k++)
        sum += mix->weights[k] * knots[(mix->first + k) * stride];
    return sum;
}

// The knots whose curve is nearest to the values at each step, by least squares. Values that held
// knots gave come back exactly.
pb_status spline_fit(arena *memory, const spline *curve, const double *values, size_t value_stride,
                     double *knots, size_t stride, pb_error *error);

#endif
