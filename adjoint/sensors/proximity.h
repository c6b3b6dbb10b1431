#ifndef ADJOINT_SENSORS_PROXIMITY_H
#define ADJOINT_SENSORS_PROXIMITY_H

#include "adjoint/sensors/scene.h"

sensor_adjoint proximity_adjoint;

#endif
