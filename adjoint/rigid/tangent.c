#include "adjoint/rigid/tangent.h"

#include "adjoint/math/quat.h"

// How many of a joint's dofs are differences of entries of qpos. Any others are a rotation.
static int plain_count(const rigid_joint *joint)
{
    return joint_is_scalar(joint->type) ? 1 : joint_translation_count(joint->type);
}

void tangent_seed(const rigid_model *model, const double *qpos, int entry,
                  const rigid_state *state_bar)
{
    const int dof_count = model->dof_count;
    if (entry >= 2 * dof_count) {
        state_bar->act[entry - 2 * dof_count] = 1;
    } else if (entry >= dof_count) {
        state_bar->qvel[entry - dof_count] = 1;
    } else {
        const rigid_joint *joint = &model->joints[model->dofs[entry].joint];
        const int k = entry - joint->dof, n = plain_count(joint);
        if (k < n)
            state_bar->qpos[joint->qpos + k] = 1;
        else
            wide_store(state_bar->qpos + joint->qpos + n,
                       quat_turn_adjoint(wide_load(qpos + joint->qpos + n), vec3_unit(k - n)));
    }
}

void displacement_adjoint(const rigid_model *model, const double *qpos, const double *qpos_bar,
                          double *displacement_bar)
{
    for (int j = 0; j < model->joint_count; j++) {
        const rigid_joint *joint = &model->joints[j];
        const int n = plain_count(joint);
        for (int k = 0; k < n; k++) displacement_bar[joint->dof + k] = qpos_bar[joint->qpos + k];
        if (joint_is_scalar(joint->type)) continue;
        // A turn r gives dq = q (0, r) / 2.
        const quat inverse = quat_conjugate(wide_load(qpos + joint->qpos + n));
        const quat q_bar = wide_load(qpos_bar + joint->qpos + n);
        vec3_store(displacement_bar + joint->dof + n,
                   0.5 * quat_vector(quat_multiply(inverse, q_bar)));
    }
}

void tangent_adjoint(const rigid_model *model, const double *qpos, const rigid_state *state_bar,
                     double *tangent_bar)
{
    displacement_adjoint(model, qpos, state_bar->qpos, tangent_bar);
    numbers_copy(tangent_bar + model->dof_count, state_bar->qvel, model->dof_count);
    numbers_copy(tangent_bar + 2 * model->dof_count, state_bar->act, model->act_count);
}

// With q' = q exp(h w), a turn r of q is the turn exp(h w)^-1 r of q'.
static void rotation_rows_fill(double h, vec3 spin, const double *spin_rows, size_t width,
                               double *rows, double *own_columns)
{
    const quat step = quat_exp(h * spin);
    for (int k = 0; k < 3; k++) {
        const vec3 shares = h * quat_exp_adjoint(h * spin, quat_turn_adjoint(step, vec3_unit(k)));
        for (size_t c = 0; c < width; c++)
            rows[k * width + c] = shares[0] * spin_rows[c] + shares[1] * spin_rows[width + c] +
                                  shares[2] * spin_rows[2 * width + c];
        if (own_columns)
            vec3_add_to(own_columns + k * width, mat3_apply(quat_to_mat3(step), vec3_unit(k)));
    }
}

void position_rows_fill(const rigid_model *model, const double *next_qvel, bool is_by_state,
                        size_t width, double *matrix)
{
    const double h = model->substep, *velocity_rows = matrix + model->dof_count * width;
    for (int j = 0; j < model->joint_count; j++) {
        const rigid_joint *joint = &model->joints[j];
        int i = joint->dof;
        for (; i < joint->dof + plain_count(joint); i++) {
            for (size_t c = i * width; c < (i + 1) * width; c++) matrix[c] = h * velocity_rows[c];
            if (is_by_state) matrix[i * width + i] += 1;
        }
        if (!joint_is_scalar(joint->type))
            rotation_rows_fill(h, vec3_load(next_qvel + i), velocity_rows + i * width, width,
                               matrix + i * width, is_by_state ? matrix + i * width + i : NULL);
    }
}
