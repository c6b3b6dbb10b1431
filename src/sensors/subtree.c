#include "src/sensors/subtree.h"

#include "src/rigid/outputs.h"

subtree_mean subtree_mean_of(const sensed_scene *scene, int body)
{
    const rigid_model *model = scene->system->model;
    const kinematics *placed = &scene->dynamics.placed;
    subtree_mean mean = {.bodies = subtree_of(model, body)};
    for (int b = body; b < mean.bodies.end; b++) {
        const double mass = placed->inertias[b].mass;
        const vec3 center = body_center(model, placed, b);
        mean.mass += mass;
        mean.center += mass * center;
        mean.velocity += mass * point_motion_of(scene, b, center).velocity;
    }
    if (mean.mass < TINY)
        return (subtree_mean){mean.bodies, 0, body_center(model, placed, body), VEC3_ZERO};
    mean.center /= mean.mass;
    mean.velocity /= mean.mass;
    return mean;
}

// The sum of I w + m (x - center) x (v - velocity).
static vec3 angular_momentum(const sensed_scene *scene, const subtree_mean *mean)
{
    const kinematics *placed = &scene->dynamics.placed;
    vec3 sum = VEC3_ZERO;
    for (int b = mean->bodies.first; b < mean->bodies.end; b++) {
        const inertia *body = &placed->inertias[b];
        const vec3 center = body_center(scene->system->model, placed, b);
        const point_motion m = point_motion_of(scene, b, center);
        sum += mat3_apply(body->rotational, m.spin) +
               body->mass * vec3_cross(center - mean->center, m.velocity - mean->velocity);
    }
    return sum;
}

void subtree_read(const sensed_scene *scene, const sensor_description *sensor, double *values)
{
    const subtree_mean mean = subtree_mean_of(scene, sensor->object.index);
    if (sensor->type == SENSOR_SUBTREE_MOMENTUM)
        vec3_store(values, angular_momentum(scene, &mean));
    else
        vec3_store(values, sensor->type == SENSOR_SUBTREE_CENTER ? mean.center : mean.velocity);
}
