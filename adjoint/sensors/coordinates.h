#ifndef ADJOINT_SENSORS_COORDINATES_H
#define ADJOINT_SENSORS_COORDINATES_H

#include "adjoint/sensors/scene.h"

sensor_adjoint coordinate_sensor_adjoint;
sensor_adjoint limit_sensor_adjoint;

#endif
