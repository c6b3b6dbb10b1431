#include "adjoint/rigid/motion.h"

void motion_spread_adjoint(const rigid_model *model, rigid_span span, const spatial *axes,
                           const motion *spread, spatial *axes_bar, double *rates_bar)
{
    const int *parent = model->pattern.parent;
    spatial *motions_bar = spread->bar;
    for (int i = span.dof_end - 1; i >= span.first_dof; i--) {
        const spatial motion_bar = motions_bar[i];
        spatial_accumulate(&axes_bar[i], spread->rates[i], motion_bar);
        if (rates_bar) rates_bar[i] += spatial_dot(axes[i], motion_bar);
        motions_bar[parent[i]] = spatial_add(motions_bar[parent[i]], motion_bar);
    }
}
