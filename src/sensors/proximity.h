// The least signed distance between two geoms or bodies, and whether a frame is inside a site.
#ifndef SENSORS_PROXIMITY_H
#define SENSORS_PROXIMITY_H

#include "src/rigid/separation.h"
#include "src/sensors/frame.h"

// That of the nearest pair of geoms; the first at a tie.
found_separation nearest_separation(const sensed_scene *scene, const sensor_description *sensor);

// A normal sensor points from the first point to the second, so it turns over with an overlap.
static inline double normal_sign(const separation *s)
{
    return s->distance < 0 ? -1 : 1;
}

sensor_reader proximity_read;

#endif
