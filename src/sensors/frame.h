// Frames that are fixed in bodies, and the motion of a body's points. All is in world axes.
#ifndef SENSORS_FRAME_H
#define SENSORS_FRAME_H

#include "src/geometry/collider.h"
#include "src/sensors/scene.h"

// The world for OBJECT_NONE.
int object_body(const rigid_model *model, sensor_object object);

// Among the parameters or their cotangents. A body's own frame has neither `pos` nor `quat`.
attachment object_attachment(const rigid_model *model, const rigid_parameters *parameters,
                             sensor_object object);

pose object_pose(const sensed_scene *scene, sensor_object object);
quat object_quaternion(const sensed_scene *scene, sensor_object object);
collider site_zone(const sensed_scene *scene, sensor_object site);

// The same struct holds the cotangents.
typedef struct {
    vec3 spin, velocity, spin_rate, acceleration;
} point_motion;

// The motion of the body's point at `position`. What the scene has no stage for is zero.
point_motion point_motion_of(const sensed_scene *scene, int body, vec3 position);

#endif
