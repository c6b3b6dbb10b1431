#ifndef ADJOINT_MPM_GATHER_H
#define ADJOINT_MPM_GATHER_H

#include "adjoint/mpm/pass.h"

// What the loss gains for each node's velocity, as a field over the stencil of a batch's particle
// p: the transpose of the gather.
INLINED affine_quad gather_field(const body_rows *rows_bar, const int *particles, double substep,
                                 real scale, const stencils *s, int p)
{
    const size_t row = (unsigned)particles[p];
    wide rate_bar[3];
    columns_load(rows_bar->rate + 9 * row, rate_bar);
    affine_quad field = {
        quad_round(wide_scale_add(substep, three_load(rows_bar->position + 3 * row),
                                  three_load(rows_bar->velocity + 3 * row))),
        {{0}}};
    for (int axis = 0; axis < 3; axis++) {
        quad offset = quad_splat(batch_lane(s->offsets[axis], p));
        KEEP_VECTOR(offset);
        field.slopes[axis] = (quad){scale, scale, scale, 0} * quad_round(rate_bar[axis]);
        field.constant = quad_multiply_add(-offset, field.slopes[axis], field.constant);
    }
    return field;
}

// The same for stack n.
INLINED affine_stack gather_fields(const body_rows *rows_bar, const int *particles, double substep,
                                   real scale, const stencils *s, int n)
{
    quad constants[LANE_PARTS], slopes[3][LANE_PARTS];
    for (int part = 0; part < LANE_PARTS; part++) {
        const affine_quad own =
            gather_field(rows_bar, particles, substep, scale, s, stack_particle(n, part));
        constants[part] = own.constant;
        for (int axis = 0; axis < 3; axis++) slopes[axis][part] = own.slopes[axis];
    }
    return (affine_stack){stack_join(constants),
                          {stack_join(slopes[0]), stack_join(slopes[1]), stack_join(slopes[2])}};
}

// Fills the tiles and private nodes of the pass's `grid_bar`. What the gather gives the particles'
// positions is left to the scatter's adjoint, which has the same weights to differentiate.
void gather_particles_adjoint(const backward_view *back);

#endif
