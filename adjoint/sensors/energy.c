#include "adjoint/sensors/energy.h"

#include "src/rigid/outputs.h"
#include "src/sensors/energy.h"

static void joint_spring_energy_adjoint(const sensed_scene *scene, int j, double energy_bar,
                                        const dynamics_bar *d_bar)
{
    const rigid_parameters *p = &scene->system->parameters, *p_bar = &d_bar->system->parameters;
    const rigid_joint *joint = &scene->system->model->joints[j];
    const double *q = scene->dynamics.state.qpos + joint->qpos,
                 *rest = p->qpos_spring + joint->qpos;
    double *q_bar = d_bar->state.qpos + joint->qpos, *rest_bar = p_bar->qpos_spring + joint->qpos;
    const double slope = energy_bar * p->jnt_stiffness[j];
    const int n = linear_spring_count(joint->type);
    for (int k = 0; k < n; k++) {
        const double stretch = q[k] - rest[k];
        p_bar->jnt_stiffness[j] += energy_bar * stretch * stretch / 2;
        q_bar[k] += slope * stretch;
        rest_bar[k] -= slope * stretch;
    }
    if (joint_is_scalar(joint->type)) return;
    const quat inverse = quat_conjugate(wide_load(rest + n)), own = wide_load(q + n);
    const quat relative = quat_multiply(inverse, own);
    const vec3 turn = quat_log(relative);
    p_bar->jnt_stiffness[j] += energy_bar * vec3_dot(turn, turn) / 2;
    quat inverse_bar = {0}, own_bar = {0};
    quat_multiply_adjoint(inverse, own, quat_log_adjoint(relative, slope * turn), &inverse_bar,
                          &own_bar);
    quat_add_to(q_bar + n, own_bar);
    quat_add_to(rest_bar + n, quat_conjugate(inverse_bar));
}

void potential_energy_adjoint(const sensed_scene *scene, const sensor_description *sensor,
                              const double *values_bar, const sensed_scene_bar *scene_bar)
{
    (void)sensor;
    const rigid_system *system = scene->system;
    const rigid_model *model = system->model;
    const kinematics *placed = &scene->dynamics.placed;
    const dynamics_bar *d_bar = &scene_bar->dynamics;
    const rigid_parameters *p_bar = &d_bar->system->parameters;
    const double energy_bar = *values_bar;
    for (int b = 1; b < model->body_count && model->options.flags.gravity; b++) {
        const double mass = placed->inertias[b].mass;
        const vec3 center = body_center(model, placed, b);
        d_bar->placed.inertias[b].mass -= energy_bar * vec3_dot(system->gravity, center);
        d_bar->placed.inertias[b].center -= energy_bar * mass * system->gravity;
        vec3_add_to(p_bar->gravity, -energy_bar * mass * center);
    }
    if (!model->options.flags.spring) return;
    for (int j = 0; j < model->joint_count; j++)
        joint_spring_energy_adjoint(scene, j, energy_bar, d_bar);
    for (int t = 0; t < model->scene->tendon_count; t++) {
        const double stretch = tendon_stretch(scene, t);
        const double stretch_bar = energy_bar * system->parameters.tendon_stiffness[t] * stretch;
        p_bar->tendon_stiffness[t] += energy_bar * stretch * stretch / 2;
        p_bar->tendon_lengthspring[2 * t + (stretch > 0)] -= stretch_bar;
        d_bar->tendons[t].length += stretch_bar;
    }
}

void kinetic_energy_adjoint(const sensed_scene *scene, const sensor_description *sensor,
                            const double *values_bar, const sensed_scene_bar *scene_bar)
{
    (void)sensor;
    const rigid_model *model = scene->system->model;
    const dynamics_bar *d_bar = &scene_bar->dynamics;
    const double *qvel = scene->dynamics.state.qvel, energy_bar = *values_bar;
    for (int b = 1; b < model->body_count; b++) {
        const int dof = model->bodies[b].dof;
        const inertia *body = &scene->dynamics.placed.inertias[b];
        const spatial velocity = scene->velocities[dof];
        inertia_product_adjoint(body, spatial_scale(energy_bar / 2, velocity), velocity,
                                &d_bar->placed.inertias[b]);
        spatial_accumulate(&scene_bar->velocities[dof], energy_bar, inertia_apply(body, velocity));
    }
    for (int i = 0; i < model->dof_count; i++) {
        d_bar->system->parameters.dof_armature[i] += energy_bar * qvel[i] * qvel[i] / 2;
        d_bar->state.qvel[i] += energy_bar * scene->system->parameters.dof_armature[i] * qvel[i];
    }
}
