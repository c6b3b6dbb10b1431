#include "src/rigid/advance.h"

#include "src/math/quat.h"

void positions_advance(const rigid_model *model, const double *qpos, const double *qvel,
                       double duration, double *next)
{
    for (int j = 0; j < model->joint_count; j++) {
        const rigid_joint *joint = &model->joints[j];
        const double *q = qpos + joint->qpos, *v = qvel + joint->dof;
        double *moved = next + joint->qpos;
        if (joint_is_scalar(joint->type)) {
            *moved = *q + duration * *v;
            continue;
        }
        const int n = joint_translation_count(joint->type);
        for (int k = 0; k < n; k++) moved[k] = q[k] + duration * v[k];
        wide_store(moved + n, quat_multiply(quat_normalize(wide_load(q + n)),
                                            quat_exp(duration * vec3_load(v + n))));
    }
}
