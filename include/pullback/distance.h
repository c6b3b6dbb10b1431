// The distance from a body's particles to a cloud of points, and its gradient. The two may have any
// counts and any order. A scene's <target> gives the same as outputs.
#ifndef PULLBACK_DISTANCE_H
#define PULLBACK_DISTANCE_H

#include "pullback/common.h"

PB_BEGIN

typedef enum {
    PB_DISTANCE_CHAMFER = 0,     // [m] the root of the sum of the next two's squares
    PB_DISTANCE_TO_TARGET = 1,   // [m] RMS, from each particle to the nearest point
    PB_DISTANCE_FROM_TARGET = 2, // [m] RMS, from each point to the nearest particle
    PB_DISTANCE_SURFACE = 3,     // [m] RMS, from each point to the surface of the body
    PB_DISTANCE_DENSITY = 4      // [1] between the two as densities on a grid, over the target's
} pb_distance_kind;

typedef struct {
    const double *points; // three numbers each [m]
    size_t count;
} pb_points;

typedef struct {
    size_t size;
    pb_distance_kind kind;
    double spacing; // [m] between particles, for the surface, and for density: a cell is twice this
    double outlier; // [m] a point that is farther than this counts for little; 0 is none
    int threads;    // 0 is OpenMP's default

    // Room for the gradient in each, or NULL. It is zero where the distance is.
    double *particles_gradient, *target_gradient;
} pb_distance_options;

PB_API pb_status pb_distance(pb_points particles, pb_points target,
                             const pb_distance_options *options, double *distance, pb_error *error);

PB_END

#endif
