#ifndef ADJOINT_SENSORS_SENSORS_H
#define ADJOINT_SENSORS_SENSORS_H

#include "adjoint/sensors/scene.h"
#include "src/sensors/sensors.h"

// The stages of the sensors that have a cotangent other than zero. The others are skipped.
stages seeded_stages(const sensors_description *sensors, const double *sensordata_bar);

// Returns false if there is no memory.
bool sensors_read_adjoint(const sensors_description *sensors, const sensed_scene *scene,
                          const double *sensordata_bar, const sensed_scene_bar *scene_bar);

#endif
