#include "src/sensors/energy.h"

#include "src/rigid/outputs.h"

static double joint_spring_energy(const sensed_scene *scene, int j)
{
    const rigid_parameters *p = &scene->system->parameters;
    const rigid_joint *joint = &scene->system->model->joints[j];
    const double *q = scene->dynamics.state.qpos + joint->qpos,
                 *rest = p->qpos_spring + joint->qpos;
    const int n = linear_spring_count(joint->type);
    double square = 0;
    for (int k = 0; k < n; k++) square += (q[k] - rest[k]) * (q[k] - rest[k]);
    if (!joint_is_scalar(joint->type)) {
        const vec3 turn =
            quat_log(quat_multiply(quat_conjugate(wide_load(rest + n)), wide_load(q + n)));
        square += vec3_dot(turn, turn);
    }
    return p->jnt_stiffness[j] * square / 2;
}

void potential_energy_read(const sensed_scene *scene, const sensor_description *sensor,
                           double *values)
{
    (void)sensor;
    const rigid_system *system = scene->system;
    const rigid_model *model = system->model;
    const kinematics *placed = &scene->dynamics.placed;
    for (int b = 1; b < model->body_count; b++)
        *values -=
            placed->inertias[b].mass * vec3_dot(system->gravity, body_center(model, placed, b));
    if (!model->options.flags.spring) return;
    for (int j = 0; j < model->joint_count; j++) *values += joint_spring_energy(scene, j);
    for (int t = 0; t < model->scene->tendon_count; t++) {
        const double stretch = tendon_stretch(scene, t);
        *values += system->parameters.tendon_stiffness[t] * stretch * stretch / 2;
    }
}

void kinetic_energy_read(const sensed_scene *scene, const sensor_description *sensor,
                         double *values)
{
    (void)sensor;
    const rigid_model *model = scene->system->model;
    const double *qvel = scene->dynamics.state.qvel;
    for (int b = 1; b < model->body_count; b++) {
        const spatial velocity = scene->velocities[model->bodies[b].dof];
        *values +=
            spatial_dot(velocity, inertia_apply(&scene->dynamics.placed.inertias[b], velocity)) / 2;
    }
    for (int i = 0; i < model->dof_count; i++)
        *values += scene->system->parameters.dof_armature[i] * qvel[i] * qvel[i] / 2;
}
