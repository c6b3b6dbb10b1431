// Sensors of one frame, some relative to another: poses, axes, velocities and accelerations.
#ifndef SENSORS_FRAME_SENSORS_H
#define SENSORS_FRAME_SENSORS_H

#include "src/sensors/frame.h"

// But for a quaternion, a reading is a vector in world axes, turned into the axes of a viewer: the
// site itself for an instrument, and otherwise the reference.
typedef struct {
    pose object, reference;
    point_motion motion;
    point_motion carried; // of the reference body's point that is at the object
    vec3 vector;
} frame_reading;

static inline bool is_instrument(sensor_type type)
{
    return type >= SENSOR_VELOCIMETER && type <= SENSOR_MAGNETOMETER;
}

// As in MuJoCo, a body that no joint moves reports no acceleration, not even gravity's.
static inline bool feels_acceleration(const rigid_model *model, sensor_object object)
{
    return model->bodies[object_body(model, object)].dof >= 0;
}

frame_reading frame_reading_of(const sensed_scene *scene, const sensor_description *sensor);

sensor_reader frame_sensor_read;
sensor_reader orientation_read;

#endif
