#ifndef ADJOINT_SENSORS_LOAD_H
#define ADJOINT_SENSORS_LOAD_H

#include "adjoint/sensors/scene.h"

sensor_adjoint load_adjoint;

#endif
