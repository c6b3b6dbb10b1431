#include "adjoint/sensors/frame_sensors.h"

#include "adjoint/sensors/frame.h"
#include "src/sensors/frame_sensors.h"

void frame_sensor_adjoint(const sensed_scene *scene, const sensor_description *sensor,
                          const double *values_bar, const sensed_scene_bar *scene_bar)
{
    const rigid_model *model = scene->system->model;
    const frame_reading r = frame_reading_of(scene, sensor);
    const bool is_own_viewer = is_instrument(sensor->type);
    const pose *viewer = is_own_viewer ? &r.object : &r.reference;
    const vec3 vector_bar = mat3_apply(viewer->rotation, vec3_load(values_bar));
    const vec3 viewer_turn_bar = vec3_cross(vector_bar, r.vector);

    vec3 offset_bar = VEC3_ZERO, turn_bar = is_own_viewer ? viewer_turn_bar : VEC3_ZERO;
    point_motion motion_bar = {0};
    switch (sensor->type) {
    case SENSOR_FRAME_POSITION: offset_bar = vector_bar; break;
    case SENSOR_FRAME_X_AXIS:
    case SENSOR_FRAME_Y_AXIS:
    case SENSOR_FRAME_Z_AXIS: turn_bar = vec3_cross(r.vector, vector_bar); break;
    case SENSOR_FRAME_VELOCITY:
    case SENSOR_VELOCIMETER: motion_bar.velocity = vector_bar; break;
    case SENSOR_FRAME_SPIN:
    case SENSOR_GYRO: motion_bar.spin = vector_bar; break;
    case SENSOR_FRAME_SPIN_RATE: motion_bar.spin_rate = vector_bar; break;
    case SENSOR_MAGNETOMETER: vec3_add_to(scene_bar->magnetic, vector_bar); break;
    default:
        if (feels_acceleration(model, sensor->object)) motion_bar.acceleration = vector_bar;
    }
    const point_motion carried_bar = {.spin = -motion_bar.spin, .velocity = -motion_bar.velocity};
    const vec3 position_bar =
        offset_bar + point_motion_adjoint(scene, object_body(model, sensor->object),
                                          r.object.position, motion_bar, scene_bar);
    const vec3 carried_point_bar = point_motion_adjoint(
        scene, object_body(model, sensor->reference), r.object.position, carried_bar, scene_bar);
    object_pose_adjoint(scene, sensor->object, position_bar + carried_point_bar, turn_bar,
                        scene_bar);
    object_pose_adjoint(scene, sensor->reference, -offset_bar, viewer_turn_bar, scene_bar);
}

// With y = reference^-1 object, turning the object by r gives dy = reference^-1 (0, r) object / 2,
// and turning the reference the opposite.
void orientation_adjoint(const sensed_scene *scene, const sensor_description *sensor,
                         const double *values_bar, const sensed_scene_bar *scene_bar)
{
    const quat object = object_quaternion(scene, sensor->object);
    const quat object_bar =
        quat_multiply(object_quaternion(scene, sensor->reference), wide_load(values_bar));
    const vec3 turn_bar = 0.5 * quat_vector(quat_multiply(object_bar, quat_conjugate(object)));
    object_pose_adjoint(scene, sensor->object, VEC3_ZERO, turn_bar, scene_bar);
    object_pose_adjoint(scene, sensor->reference, VEC3_ZERO, -turn_bar, scene_bar);
}
