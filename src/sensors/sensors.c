#include "src/sensors/sensors.h"

#include "src/sensors/actuators.h"
#include "src/sensors/contacts.h"
#include "src/sensors/coordinates.h"
#include "src/sensors/energy.h"
#include "src/sensors/frame_sensors.h"
#include "src/sensors/load.h"
#include "src/sensors/proximity.h"
#include "src/sensors/range.h"
#include "src/sensors/subtree.h"

#define READER_ENTRY(type, needed, name) [SENSOR_##type] = {needed, name##_read},
static const struct {
    stages needed;
    sensor_reader *read;
} readers[SENSOR_TYPE_COUNT] = {SENSOR_READERS(READER_ENTRY)};

stages sensor_stages(sensor_type type)
{
    return readers[type].needed;
}

stages sensors_stages(const sensors_description *sensors)
{
    stages needed = STAGES_NONE;
    for (int i = 0; i < sensors->count; i++) needed |= sensor_stages(sensors->items[i].type);
    return needed;
}

void sensor_read(const sensed_scene *scene, const sensor_description *sensor, double *values)
{
    memset(values, 0, sizeof *values * (size_t)sensor->length);
    if (sensor->type != SENSOR_BLANK) readers[sensor->type].read(scene, sensor, values);
}

bool sensors_read(const sensors_description *sensors, const sensed_scene *scene, double *sensordata)
{
    for (int i = 0; i < sensors->count; i++) {
        const sensor_description *sensor = &sensors->items[i];
        const arena_mark mark = arena_position(scene->scratch);
        sensor_read(scene, sensor, sensordata);
        if (scene->scratch->failed) return false;
        arena_rewind(scene->scratch, mark);
        const double bound = sensor_bound(sensor);
        for (int k = 0; bound > 0 && k < sensor->length; k++)
            sensordata[k] = clamp(sensordata[k], -bound, bound);
        sensordata += sensor->length;
    }
    return true;
}
