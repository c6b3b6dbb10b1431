#ifndef ADJOINT_SENSORS_FRAME_SENSORS_H
#define ADJOINT_SENSORS_FRAME_SENSORS_H

#include "adjoint/sensors/scene.h"

sensor_adjoint frame_sensor_adjoint;
sensor_adjoint orientation_adjoint;

#endif
