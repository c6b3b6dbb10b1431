#include "src/rigid/motion.h"

// Most dofs follow their parent directly. Their sums stay in registers, which spares each the wait
// for a store.
void motion_spread(const rigid_model *model, rigid_span span, const spatial *axes,
                   const double *rates, spatial *motions)
{
    const int *parent = model->pattern.parent;
    for (int i = span.first_dof; i < span.dof_end;) {
        spatial sum = motions[parent[i]];
        do {
            motions[i] = sum = spatial_scale_add(rates[i], axes[i], sum);
            i++;
        } while (i < span.dof_end && parent[i] == i - 1);
    }
}

void force_gather(const rigid_model *model, rigid_span span, const spatial *axes, spatial *forces,
                  double *joint_forces)
{
    const int *parent = model->pattern.parent;
    spatial sum = SPATIAL_ZERO;
    for (int i = span.dof_end - 1; i >= span.first_dof; i--) {
        forces[i] = sum = spatial_add(sum, forces[i]);
        joint_forces[i] += spatial_dot(axes[i], sum);
        sum = pass_upward(parent, i, sum, forces);
    }
}
