#ifndef SENSORS_SCAN_MODEL_H
#define SENSORS_SCAN_MODEL_H

#include "src/base/solver.h"
#include "src/geometry/ray.h"
#include "src/sensors/scan/description.h"

enum { BUNDLE_RAYS = 16 };

// Holds a run of rays: they start within `radius` of the apex, and lie within an angle of the axis.
typedef struct {
    vec3 apex, axis;
    double radius;       // [m]
    double sine, cosine; // of that angle
} ray_bundle;

typedef struct {
    const scanner_description *description;
    ray_bundle *bundles;
    int bundle_count;
    int field;                // the number of the distances; the points follow
    size_t distances, points; // offsets
} scanner;

typedef struct {
    scanner *items;
    int count;
} scanner_set;

// In the site's frame.
static inline ray scanner_ray(const scanner_description *written, int i)
{
    return (ray){written->origins ? vec3_load(written->origins + 3 * (size_t)i) : VEC3_ZERO,
                 vec3_load(written->directions + 3 * (size_t)i)};
}

static inline int bundle_end(const scanner_description *written, int bundle)
{
    const int end = BUNDLE_RAYS * (bundle + 1);
    return end < written->ray_count ? end : written->ray_count;
}

#endif
