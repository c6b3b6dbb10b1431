// Points spread evenly over a bounded shape's surface, which follow it when its size changes.
#ifndef GEOMETRY_SURFACE_SAMPLE_H
#define GEOMETRY_SURFACE_SAMPLE_H

#include "src/geometry/collider.h"

typedef struct {
    vec3 share;  // of the radii along each axis
    double end;  // of a capsule's half length
    double area; // [m^2] that it stands for
} surface_sample;

// [m^2] An ellipsoid's is within about 1%. A mesh needs its hull.
double surface_area(const collider *target);

void surface_sample_fill(const collider *target, int count, surface_sample *samples);

static inline vec3 sample_radii(const collider *target)
{
    const vec3 size = target->shape.size;
    switch (target->type) {
    case SHAPE_SPHERE:
    case SHAPE_CAPSULE: return wide_permute(size, 0, 0, 0, 3);
    case SHAPE_CYLINDER: return wide_permute(size, 0, 0, 1, 3);
    default: return size;
    }
}

// [m] in the shape's axes.
static inline vec3 sample_place(const collider *target, const surface_sample *sample)
{
    return sample->share * sample_radii(target) +
           vec3_make(0, 0, sample->end * target->shape.size[1]);
}

#endif
