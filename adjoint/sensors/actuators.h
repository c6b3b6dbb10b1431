#ifndef ADJOINT_SENSORS_ACTUATORS_H
#define ADJOINT_SENSORS_ACTUATORS_H

#include "adjoint/sensors/scene.h"

sensor_adjoint actuator_sensor_adjoint;

#endif
