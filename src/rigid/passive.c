#include "src/rigid/passive.h"

static void joint_springs(const rigid_system *system, const double *qpos, double *force)
{
    const rigid_model *model = system->model;
    for (int j = 0; j < model->joint_count; j++) {
        const rigid_joint *joint = &model->joints[j];
        const double stiffness = system->parameters.jnt_stiffness[j];
        const double *q = qpos + joint->qpos, *rest = system->parameters.qpos_spring + joint->qpos;
        double *f = force + joint->dof;
        if (joint_is_scalar(joint->type)) {
            *f -= stiffness * (*q - *rest);
        } else if (stiffness != 0) {
            const int n = joint_translation_count(joint->type);
            for (int k = 0; k < n; k++) f[k] -= stiffness * (q[k] - rest[k]);
            const quat turn = quat_multiply(quat_conjugate(wide_load(rest + n)), wide_load(q + n));
            vec3_add_to(f + n, -stiffness * quat_log(turn));
        }
    }
}

void passive_force(const rigid_system *system, const rigid_state *state, const linkage *tendons,
                   double *force)
{
    const rigid_model *model = system->model;
    const rigid_parameters *p = &system->parameters;
    const rigid_flags flags = model->options.flags;
    if (flags.spring) joint_springs(system, state->qpos, force);
    if (flags.damper)
        for (int i = 0; i < model->dof_count; i++) force[i] -= p->dof_damping[i] * state->qvel[i];
    for (int t = 0; t < model->scene->tendon_count; t++) {
        const sparse_row row = tendons[t].row;
        const double *rest = p->tendon_lengthspring + 2 * t;
        const double length = tendons[t].length;
        double tension = 0;
        if (flags.spring)
            tension += p->tendon_stiffness[t] * (length - clamp(length, rest[0], rest[1]));
        if (flags.damper) tension += p->tendon_damping[t] * row_dot(row, state->qvel);
        row_accumulate(force, -tension, row);
    }
}
