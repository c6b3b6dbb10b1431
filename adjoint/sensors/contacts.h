#ifndef ADJOINT_SENSORS_CONTACTS_H
#define ADJOINT_SENSORS_CONTACTS_H

#include "adjoint/sensors/scene.h"

sensor_adjoint touch_sensor_adjoint;
sensor_adjoint contact_sensor_adjoint;

#endif
