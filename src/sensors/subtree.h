// A subtree's centre of mass, its velocity, and the angular momentum about it, in world axes.
#ifndef SENSORS_SUBTREE_H
#define SENSORS_SUBTREE_H

#include "src/sensors/frame.h"

// Without mass, the centre is that of the first body, and there is no velocity.
typedef struct {
    body_run bodies;
    double mass;
    vec3 center, velocity;
} subtree_mean;

subtree_mean subtree_mean_of(const sensed_scene *scene, int body);

sensor_reader subtree_read;

#endif
