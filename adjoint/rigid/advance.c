#include "adjoint/rigid/advance.h"

#include "adjoint/math/quat.h"

void positions_advance_adjoint(const rigid_model *model, const double *qpos, const double *qvel,
                               double duration, const double *next_bar, double *qpos_bar,
                               double *qvel_bar)
{
    for (int j = 0; j < model->joint_count; j++) {
        const rigid_joint *joint = &model->joints[j];
        const double *moved_bar = next_bar + joint->qpos;
        double *q_bar = qpos_bar + joint->qpos, *v_bar = qvel_bar + joint->dof;
        const int n = joint_is_scalar(joint->type) ? 1 : joint_translation_count(joint->type);
        for (int k = 0; k < n; k++) {
            q_bar[k] += moved_bar[k];
            v_bar[k] += duration * moved_bar[k];
        }
        if (joint_is_scalar(joint->type)) continue;

        const quat q = wide_load(qpos + joint->qpos + n);
        const vec3 turn = duration * vec3_load(qvel + joint->dof + n);
        quat unit_bar = {0}, step_bar = {0};
        quat_multiply_adjoint(quat_normalize(q), quat_exp(turn), wide_load(moved_bar + n),
                              &unit_bar, &step_bar);
        quat_add_to(q_bar + n, normalize_adjoint(q, unit_bar));
        vec3_add_to(v_bar + n, duration * quat_exp_adjoint(turn, step_bar));
    }
}
