#include "src/rigid/tangent.h"

#include "src/math/quat.h"

void positions_subtract(const rigid_model *model, const double *to, const double *from,
                        double *displacement)
{
    for (int j = 0; j < model->joint_count; j++) {
        const rigid_joint *joint = &model->joints[j];
        const double *end = to + joint->qpos, *start = from + joint->qpos;
        const int n = joint_is_scalar(joint->type) ? 1 : joint_translation_count(joint->type);
        for (int k = 0; k < n; k++) displacement[joint->dof + k] = end[k] - start[k];
        if (joint_is_scalar(joint->type)) continue;
        const quat inverse = quat_conjugate(quat_normalize(wide_load(start + n)));
        vec3_store(displacement + joint->dof + n,
                   quat_log(quat_multiply(inverse, quat_normalize(wide_load(end + n)))));
    }
}
