#include "adjoint/sensors/subtree.h"

#include "adjoint/sensors/frame.h"
#include "src/rigid/outputs.h"
#include "src/sensors/subtree.h"

// The momentum does not change with the mean centre and velocity: the offsets from them, weighted
// by mass, sum to zero.
void subtree_adjoint(const sensed_scene *scene, const sensor_description *sensor,
                     const double *values_bar, const sensed_scene_bar *scene_bar)
{
    const kinematics *placed = &scene->dynamics.placed;
    const subtree_mean mean = subtree_mean_of(scene, sensor->object.index);
    const vec3 y_bar = vec3_load(values_bar);
    inertia *bodies_bar = scene_bar->dynamics.placed.inertias;
    if (mean.mass == 0 && sensor->type != SENSOR_SUBTREE_MOMENTUM) {
        if (sensor->type == SENSOR_SUBTREE_CENTER) bodies_bar[mean.bodies.first].center += y_bar;
        return;
    }
    for (int b = mean.bodies.first; b < mean.bodies.end; b++) {
        const inertia *body = &placed->inertias[b];
        const vec3 center = body_center(scene->system->model, placed, b);
        const point_motion m = point_motion_of(scene, b, center);
        const vec3 offset = center - mean.center, slip = m.velocity - mean.velocity;

        inertia *body_bar = &bodies_bar[b];
        point_motion m_bar = {0};
        if (sensor->type == SENSOR_SUBTREE_CENTER) {
            body_bar->mass += vec3_dot(y_bar, offset) / mean.mass;
            body_bar->center += body->mass / mean.mass * y_bar;
        } else if (sensor->type == SENSOR_SUBTREE_VELOCITY) {
            body_bar->mass += vec3_dot(y_bar, slip) / mean.mass;
            m_bar.velocity = body->mass / mean.mass * y_bar;
        } else {
            body_bar->mass += vec3_dot(y_bar, vec3_cross(offset, slip));
            m_bar.spin = mat3_apply_adjoint(body->rotational, m.spin, y_bar, &body_bar->rotational);
            vec3_cross_adjoint(offset, slip, body->mass * y_bar, &body_bar->center,
                               &m_bar.velocity);
        }
        body_bar->center += point_motion_adjoint(scene, b, center, m_bar, scene_bar);
    }
}
