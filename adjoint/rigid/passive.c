#include "adjoint/rigid/passive.h"

// A spring with no stiffness gives no force, but its stiffness has a gradient.
static void joint_springs_adjoint(const rigid_system *system, const double *qpos,
                                  const double *force_bar, double *qpos_bar,
                                  const rigid_parameters *p_bar)
{
    const rigid_model *model = system->model;
    for (int j = 0; j < model->joint_count; j++) {
        const rigid_joint *joint = &model->joints[j];
        const double stiffness = system->parameters.jnt_stiffness[j];
        const double *q = qpos + joint->qpos, *rest = system->parameters.qpos_spring + joint->qpos;
        const double *f_bar = force_bar + joint->dof;
        double *q_bar = qpos_bar + joint->qpos, *rest_bar = p_bar->qpos_spring + joint->qpos;
        const int n = joint_is_scalar(joint->type) ? 1 : joint_translation_count(joint->type);
        for (int k = 0; k < n; k++) {
            p_bar->jnt_stiffness[j] -= f_bar[k] * (q[k] - rest[k]);
            q_bar[k] -= stiffness * f_bar[k];
            rest_bar[k] += stiffness * f_bar[k];
        }
        if (joint_is_scalar(joint->type)) continue;

        const quat inverse = quat_conjugate(wide_load(rest + n));
        const quat turn = quat_multiply(inverse, wide_load(q + n));
        p_bar->jnt_stiffness[j] -= vec3_dot(vec3_load(f_bar + n), quat_log(turn));
        if (stiffness == 0) continue;
        quat inverse_bar = {0}, own_bar = {0};
        quat_multiply_adjoint(inverse, wide_load(q + n),
                              quat_log_adjoint(turn, -stiffness * vec3_load(f_bar + n)),
                              &inverse_bar, &own_bar);
        quat_add_to(q_bar + n, own_bar);
        quat_add_to(rest_bar + n, quat_conjugate(inverse_bar));
    }
}

static void tendon_adjoint(const rigid_system *system, int t, const rigid_state *state,
                           const linkage *tendon, const double *force_bar,
                           const rigid_state *state_bar, linkage_bar *tendon_bar,
                           const rigid_parameters *p_bar)
{
    const rigid_model *model = system->model;
    const rigid_parameters *p = &system->parameters;
    const rigid_flags flags = model->options.flags;
    const sparse_row row = tendon->row;
    const double *rest = p->tendon_lengthspring + 2 * t;
    const double length = tendon->length, velocity = row_dot(row, state->qvel);
    const double stretch = length - clamp(length, rest[0], rest[1]);
    const double stiffness = flags.spring ? p->tendon_stiffness[t] : 0;
    const double damping = flags.damper ? p->tendon_damping[t] : 0;

    double *row_bar = tendon_bar->row;
    const double tension_bar = -row_accumulate_adjoint(-(stiffness * stretch + damping * velocity),
                                                       row, force_bar, row_bar);
    if (flags.damper) p_bar->tendon_damping[t] += tension_bar * velocity;
    if (flags.spring) p_bar->tendon_stiffness[t] += tension_bar * stretch;
    row_dot_adjoint(row, state->qvel, tension_bar * damping, row_bar, state_bar->qvel);

    // With no dead band the spring is linear through its rest, so the ends of the band are outside.
    if (length > rest[0] && length < rest[1]) return;
    p_bar->tendon_lengthspring[2 * t + (length > rest[0])] -= tension_bar * stiffness;
    tendon_bar->length += tension_bar * stiffness;
}

void passive_force_adjoint(const rigid_system *system, const rigid_state *state,
                           const linkage *tendons, const double *force_bar,
                           const rigid_state *state_bar, linkage_bar *tendons_bar,
                           const rigid_parameters *parameters_bar)
{
    const rigid_model *model = system->model;
    if (model->options.flags.spring)
        joint_springs_adjoint(system, state->qpos, force_bar, state_bar->qpos, parameters_bar);
    if (model->options.flags.damper)
        for (int i = 0; i < model->dof_count; i++) {
            parameters_bar->dof_damping[i] -= force_bar[i] * state->qvel[i];
            state_bar->qvel[i] -= force_bar[i] * system->parameters.dof_damping[i];
        }
    for (int t = 0; t < model->scene->tendon_count; t++)
        tendon_adjoint(system, t, state, &tendons[t], force_bar, state_bar, &tendons_bar[t],
                       parameters_bar);
}
