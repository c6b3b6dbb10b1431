#ifndef ADJOINT_SENSORS_RANGE_H
#define ADJOINT_SENSORS_RANGE_H

#include "adjoint/sensors/scene.h"

sensor_adjoint rangefinder_adjoint;

#endif
