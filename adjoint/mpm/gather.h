#ifndef ADJOINT_MPM_GATHER_H
#define ADJOINT_MPM_GATHER_H

#include "adjoint/mpm/pass.h"

// What the loss gains for each node's velocity, as a field over the stencils of a group: the
// transpose of the gather. `moment_bar` is its gradient.
INLINED void gather_field(const backward_view *back, const body_rows *rows_bar, lane_rows index,
                          const stencils *s, tensor *moment_bar, affine_quads *field)
{

    triple position_bar, velocity_bar;
    lanes_read(rows_bar->position, 3, index, position_bar.at);
    lanes_read(rows_bar->velocity, 3, index, velocity_bar.at);
    lanes_read(rows_bar->rate, 9, index, moment_bar->entries);
    const lanes scale = lanes_splat(4 * back->view.system->model->grid.inverse_cell);
    for (int i = 0; i < 3; i++) moment_bar->rows[i] = triple_scale(scale, moment_bar->rows[i]);
    affine_from_lanes(s,
                      triple_scale_add(lanes_splat(back->view.substep), position_bar, velocity_bar),
                      LANES_ZERO, moment_bar, field);
}

// Fills the tiles and private nodes of the pass's `grid_bar`. What the gather gives the particles'
// positions is left to the scatter's adjoint, which has the same weights to differentiate.
void gather_particles_adjoint(const backward_view *back);

#endif
