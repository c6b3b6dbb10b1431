#include "src/sensors/frame_sensors.h"

static vec3 world_vector(const sensed_scene *scene, const sensor_description *sensor,
                         const frame_reading *r)
{
    switch (sensor->type) {
    case SENSOR_FRAME_POSITION: return r->object.position - r->reference.position;
    case SENSOR_FRAME_X_AXIS: return r->object.rotation.x;
    case SENSOR_FRAME_Y_AXIS: return r->object.rotation.y;
    case SENSOR_FRAME_Z_AXIS: return r->object.rotation.z;
    case SENSOR_FRAME_VELOCITY:
    case SENSOR_VELOCIMETER: return r->motion.velocity - r->carried.velocity;
    case SENSOR_FRAME_SPIN:
    case SENSOR_GYRO: return r->motion.spin - r->carried.spin;
    case SENSOR_FRAME_SPIN_RATE: return r->motion.spin_rate;
    case SENSOR_MAGNETOMETER: return scene->magnetic;
    default:
        return feels_acceleration(scene->system->model, sensor->object) ? r->motion.acceleration
                                                                        : VEC3_ZERO;
    }
}

frame_reading frame_reading_of(const sensed_scene *scene, const sensor_description *sensor)
{
    const rigid_model *model = scene->system->model;
    frame_reading r;
    r.object = object_pose(scene, sensor->object);
    r.reference = object_pose(scene, sensor->reference);
    r.motion = point_motion_of(scene, object_body(model, sensor->object), r.object.position);
    r.carried = point_motion_of(scene, object_body(model, sensor->reference), r.object.position);
    r.vector = world_vector(scene, sensor, &r);
    return r;
}

void frame_sensor_read(const sensed_scene *scene, const sensor_description *sensor, double *values)
{
    const frame_reading r = frame_reading_of(scene, sensor);
    const pose *viewer = is_instrument(sensor->type) ? &r.object : &r.reference;
    vec3_store(values, mat3_apply_transposed(viewer->rotation, r.vector));
}

void orientation_read(const sensed_scene *scene, const sensor_description *sensor, double *values)
{
    wide_store(values, quat_multiply(quat_conjugate(object_quaternion(scene, sensor->reference)),
                                     object_quaternion(scene, sensor->object)));
}
