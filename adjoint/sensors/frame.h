#ifndef ADJOINT_SENSORS_FRAME_H
#define ADJOINT_SENSORS_FRAME_H

#include "adjoint/sensors/scene.h"
#include "src/sensors/frame.h"

// `turn_bar` is the cotangent of a small rotation vector, in world axes, that turns the frame.
void object_pose_adjoint(const sensed_scene *scene, sensor_object object, vec3 position_bar,
                         vec3 turn_bar, const sensed_scene_bar *scene_bar);

// Returns the position's cotangent.
vec3 point_motion_adjoint(const sensed_scene *scene, int body, vec3 position, point_motion m_bar,
                          const sensed_scene_bar *scene_bar);

#endif
