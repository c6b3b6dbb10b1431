// Sensors of actuators, and of what they apply to a joint or a tendon. Forces are after clamps.
#ifndef SENSORS_ACTUATORS_H
#define SENSORS_ACTUATORS_H

#include "src/sensors/scene.h"

static inline bool actuator_pulls_tendon(const rigid_model *model, int a, int tendon)
{
    const actuator_description *actuator = &model->scene->actuators[a];
    return actuator->transmission == TRANSMISSION_TENDON && actuator->target == tendon;
}

sensor_reader actuator_sensor_read;

#endif
