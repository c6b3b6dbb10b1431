#include "src/rigid/motion.h"

void motion_spread(const rigid_model *model, rigid_span span, const spatial *axes,
                   const double *rates, spatial *motions)
{
    const int *parent = model->pattern.parent;
    for (int i = span.first_dof; i < span.dof_end; i++)
        motions[i] = spatial_scale_add(rates[i], axes[i], motions[parent[i]]);
}

void force_gather(const rigid_model *model, rigid_span span, const spatial *axes, spatial *forces,
                  double *joint_forces)
{
    const int *parent = model->pattern.parent;
    for (int i = span.dof_end - 1; i >= span.first_dof; i--) {
        const spatial force = forces[i];
        joint_forces[i] += spatial_dot(axes[i], force);
        forces[parent[i]] = spatial_add(forces[parent[i]], force);
    }
}
