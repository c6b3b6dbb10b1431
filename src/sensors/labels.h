// The labels of sensordata: a sensor's name, with a suffix where it has several entries.
#ifndef SENSORS_LABELS_H
#define SENSORS_LABELS_H

#include "src/sensors/description.h"

// Check the arena afterwards.
const char *const *sensor_labels(const sensors_description *sensors, arena *memory);

#endif
