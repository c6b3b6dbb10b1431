#include "adjoint/rigid/motion.h"

void motion_spread_adjoint(const rigid_model *model, rigid_span span, const spatial *axes,
                           const motion *spread, spatial *axes_bar, double *rates_bar)
{
    const int *parent = model->pattern.parent;
    spatial *motions_bar = spread->bar;
    const double *rates = spread->rates;
    spatial sum = SPATIAL_ZERO;
    for (int i = span.dof_end - 1; i >= span.first_dof; i--) {
        sum = spatial_add(sum, motions_bar[i]);
        spatial_accumulate(&axes_bar[i], rates[i], sum);
        if (rates_bar) rates_bar[i] += spatial_dot(axes[i], sum);
        sum = pass_upward(parent, i, sum, motions_bar);
    }
}
