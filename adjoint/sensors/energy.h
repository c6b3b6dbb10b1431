#ifndef ADJOINT_SENSORS_ENERGY_H
#define ADJOINT_SENSORS_ENERGY_H

#include "adjoint/sensors/scene.h"

sensor_adjoint potential_energy_adjoint;
sensor_adjoint kinetic_energy_adjoint;

#endif
