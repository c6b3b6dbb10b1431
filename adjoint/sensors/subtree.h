#ifndef ADJOINT_SENSORS_SUBTREE_H
#define ADJOINT_SENSORS_SUBTREE_H

#include "adjoint/sensors/scene.h"

sensor_adjoint subtree_adjoint;

#endif
