#include "adjoint/sensors/frame.h"

void object_pose_adjoint(const sensed_scene *scene, sensor_object object, vec3 position_bar,
                         vec3 turn_bar, const sensed_scene_bar *scene_bar)
{
    if (object.type == OBJECT_NONE) return;
    const rigid_model *model = scene->system->model;
    const kinematics *placed = &scene->dynamics.placed;
    const dynamics_bar *d_bar = &scene_bar->dynamics;
    const attachment at = object_attachment(model, &scene->system->parameters, object);
    if (at.pos)
        attachment_adjoint(model, placed, at, position_bar, turn_bar, &d_bar->placed,
                           object_attachment(model, &d_bar->system->parameters, object));
    else
        body_point_adjoint(model, placed, at.body, placed->poses[at.body].position, position_bar,
                           turn_bar, &d_bar->placed);
}

vec3 point_motion_adjoint(const sensed_scene *scene, int body, vec3 position, point_motion m_bar,
                          const sensed_scene_bar *scene_bar)
{
    if (!scene_bar->velocities) return VEC3_ZERO;
    const rigid_model *model = scene->system->model;
    const int dof = model->bodies[body].dof;
    const vec3 point = position - body_origin(model, &scene->dynamics.placed, body);
    const point_motion m = point_motion_of(scene, body, position);

    vec3 point_bar = VEC3_ZERO;
    if (scene_bar->accelerations) {
        spatial_accumulate(&scene_bar->accelerations[dof], 1,
                           spatial_force_at(point, m_bar.acceleration, m_bar.spin_rate));
        point_bar = vec3_cross(m_bar.acceleration, m.spin_rate);
        vec3_cross_adjoint(m.spin, m.velocity, m_bar.acceleration, &m_bar.spin, &m_bar.velocity);
    }
    spatial_accumulate(&scene_bar->velocities[dof], 1,
                       spatial_force_at(point, m_bar.velocity, m_bar.spin));
    return point_bar + vec3_cross(m_bar.velocity, m.spin);
}
