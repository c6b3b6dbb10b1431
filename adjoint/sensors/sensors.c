#include "adjoint/sensors/sensors.h"

#include "adjoint/sensors/actuators.h"
#include "adjoint/sensors/contacts.h"
#include "adjoint/sensors/coordinates.h"
#include "adjoint/sensors/energy.h"
#include "adjoint/sensors/frame_sensors.h"
#include "adjoint/sensors/load.h"
#include "adjoint/sensors/proximity.h"
#include "adjoint/sensors/range.h"
#include "adjoint/sensors/subtree.h"

#define ADJOINT_ENTRY(type, needed, name) [SENSOR_##type] = name##_adjoint,
static sensor_adjoint *const adjoints[SENSOR_TYPE_COUNT] = {SENSOR_READERS(ADJOINT_ENTRY)};

static bool is_seeded(const sensor_description *sensor, const double *values_bar)
{
    for (int k = 0; k < sensor->length; k++)
        if (values_bar[k] != 0) return sensor->type != SENSOR_BLANK;
    return false;
}

stages seeded_stages(const sensors_description *sensors, const double *sensordata_bar)
{
    stages needed = STAGES_NONE;
    for (int i = 0; i < sensors->count; sensordata_bar += sensors->items[i++].length)
        if (is_seeded(&sensors->items[i], sensordata_bar))
            needed |= sensor_stages(sensors->items[i].type);
    return needed;
}

// The cotangents before the clamp; a value on the bound counts as inside. NULL without memory.
static const double *bound_adjoint(const sensed_scene *scene, const sensor_description *sensor,
                                   const double *values_bar)
{
    const double bound = sensor_bound(sensor);
    if (bound == 0) return values_bar;
    double *values = ARENA_ARRAY(scene->scratch, double, sensor->length);
    if (!values) return NULL;
    sensor_read(scene, sensor, values);
    for (int k = 0; k < sensor->length; k++)
        values[k] = fabs(values[k]) > bound ? 0 : values_bar[k];
    return values;
}

bool sensors_read_adjoint(const sensors_description *sensors, const sensed_scene *scene,
                          const double *sensordata_bar, const sensed_scene_bar *scene_bar)
{
    for (int i = 0; i < sensors->count; sensordata_bar += sensors->items[i++].length) {
        const sensor_description *sensor = &sensors->items[i];
        if (!is_seeded(sensor, sensordata_bar)) continue;
        const arena_mark mark = arena_position(scene->scratch);
        const double *values_bar = bound_adjoint(scene, sensor, sensordata_bar);
        if (values_bar) adjoints[sensor->type](scene, sensor, values_bar, scene_bar);
        if (scene->scratch->failed) return false;
        arena_rewind(scene->scratch, mark);
    }
    return true;
}
