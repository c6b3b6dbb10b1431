// Rangefinders: a ray along a site's z axis, which passes through the geoms of the site's own body.
#ifndef SENSORS_RANGE_H
#define SENSORS_RANGE_H

#include "src/geometry/ray.h"
#include "src/sensors/frame.h"

typedef struct {
    ray ray;
    int geom; // -1 if it meets none
    ray_hit hit;
} sighting;

sighting sighting_of(const sensed_scene *scene, sensor_object site);

sensor_reader rangefinder_read;

#endif
