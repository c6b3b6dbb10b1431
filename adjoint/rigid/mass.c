#include "adjoint/rigid/mass.h"

void mass_matrix_adjoint(const rigid_model *model, rigid_span span, const kinematics *placed,
                         double scale, const motion *x, const motion *y,
                         const kinematics_bar *placed_bar, double *armature_bar)
{
    for (int b = span.first_body; b < span.body_end; b++) {
        const int i = model->bodies[b].dof;
        const inertia body = placed->inertias[b];
        const spatial scaled_x = spatial_scale(scale, x->value[i]), own_y = y->value[i];
        const spatial x_momentum = inertia_apply(&body, scaled_x);
        const spatial y_momentum = inertia_apply(&body, own_y);
        inertia_product_adjoint(&body, scaled_x, own_y, &placed_bar->inertias[b]);
        spatial_accumulate(&x->bar[i], scale, y_momentum);
        y->bar[i] = spatial_add(y->bar[i], x_momentum);
    }
    for (int i = span.first_dof; i < span.dof_end; i++)
        armature_bar[i] += scale * x->rates[i] * y->rates[i];
}
