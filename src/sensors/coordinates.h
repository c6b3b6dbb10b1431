// Sensors of joints and tendons, of their limits, and of time.
#ifndef SENSORS_COORDINATES_H
#define SENSORS_COORDINATES_H

#include "src/sensors/scene.h"

// Finds the row of a joint's or tendon's limit that is within its margin: the lower if both are.
bool find_active_limit(const sensed_scene *scene, sensor_object object, joint_row *row);

// Its place among the solved blocks, or -1.
int find_limit_block(const sensed_scene *scene, joint_row row);

sensor_reader coordinate_sensor_read, limit_sensor_read;

#endif
