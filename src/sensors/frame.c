#include "src/sensors/frame.h"

int object_body(const rigid_model *model, sensor_object object)
{
    switch (object.type) {
    case OBJECT_NONE: return 0;
    case OBJECT_GEOM: return model->scene->geoms[object.index].body;
    case OBJECT_SITE: return model->scene->sites[object.index].body;
    default: return object.index;
    }
}

attachment object_attachment(const rigid_model *model, const rigid_parameters *parameters,
                             sensor_object object)
{
    const rigid_parameters *p = parameters;
    const int i = object.index, body = object_body(model, object);
    switch (object.type) {
    case OBJECT_INERTIAL: return (attachment){body, p->body_ipos + 3 * i, p->body_iquat + 4 * i};
    case OBJECT_GEOM: return (attachment){body, p->geom_pos + 3 * i, p->geom_quat + 4 * i};
    case OBJECT_SITE: return site_attachment(model, p, i);
    default: return (attachment){body, NULL, NULL};
    }
}

pose object_pose(const sensed_scene *scene, sensor_object object)
{
    const kinematics *placed = &scene->dynamics.placed;
    const attachment at =
        object_attachment(scene->system->model, &scene->system->parameters, object);
    if (!at.pos) return placed->poses[at.body];
    return (pose){attachment_position(placed, at), attachment_rotation(placed, at)};
}

quat object_quaternion(const sensed_scene *scene, sensor_object object)
{
    const attachment at =
        object_attachment(scene->system->model, &scene->system->parameters, object);
    const quat body = scene->orientations[at.body];
    return at.quat ? quat_multiply(body, quat_normalize(wide_load(at.quat))) : body;
}

collider site_zone(const sensed_scene *scene, sensor_object site)
{
    const site_description *written = &scene->system->model->scene->sites[site.index];
    const pose frame = object_pose(scene, site);
    return (collider){.shape = {frame.position, frame.rotation, vec3_load(written->size)},
                      .type = written->type};
}

point_motion point_motion_of(const sensed_scene *scene, int body, vec3 position)
{
    const rigid_model *model = scene->system->model;
    const int dof = model->bodies[body].dof;
    const vec3 point = position - body_origin(model, &scene->dynamics.placed, body);
    point_motion m = {0};
    if (!scene->velocities) return m;
    m.spin = scene->velocities[dof].angular;
    m.velocity = spatial_velocity_at(scene->velocities[dof], point);
    if (!scene->accelerations) return m;
    m.spin_rate = scene->accelerations[dof].angular;
    m.acceleration =
        spatial_velocity_at(scene->accelerations[dof], point) + vec3_cross(m.spin, m.velocity);
    return m;
}
