#ifndef ADJOINT_GEOMETRY_SURFACE_SAMPLE_H
#define ADJOINT_GEOMETRY_SURFACE_SAMPLE_H

#include "src/geometry/surface_sample.h"

// Returns the size's cotangent.
static inline vec3 sample_place_adjoint(const collider *target, const surface_sample *sample,
                                        vec3 place_bar)
{
    const vec3 radii_bar = sample->share * place_bar;
    switch (target->type) {
    case SHAPE_SPHERE:
    case SHAPE_CAPSULE: return vec3_make(wide_sum(radii_bar), sample->end * place_bar[2], 0);
    case SHAPE_CYLINDER: return vec3_make(radii_bar[0] + radii_bar[1], radii_bar[2], 0);
    default: return radii_bar;
    }
}

#endif
