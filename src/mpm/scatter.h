// From particles to the grid. Each particle's strain advances, and it gives its nodes
//   mass w m,  momentum w (m v + A (d - offset)),  A = m dx C - (4 h / dx) V tau.
#ifndef MPM_SCATTER_H
#define MPM_SCATTER_H

#include "src/mpm/frame.h"

// The field of momentum and mass, for a batch's group k.
INLINED void momentum_field(const substep_view *view, const particle_group *group,
                            const material_batch *material, int k, const stencils *s,
                            affine_stack fields[BATCH_STACKS])
{
    const lattice *grid = &view->system->model->grid;
    const lanes *constants = material->constants[k]->of;
    const lanes mass = constants[CONSTANT_MASS], for_rate = (real)grid->cell * mass;
    const lanes for_stress =
        (real)(-4 * view->substep * grid->inverse_cell) * constants[CONSTANT_VOLUME];
    tensor affine;
    for (int i = 0; i < 3; i++)
        affine.rows[i] = triple_scale_add(for_rate, group->strain.rate.rows[i],
                                          triple_scale(for_stress, material->stress[k].rows[i]));
    affine_from_lanes(s, k, triple_scale(mass, group->velocity), mass, &affine, fields);
}

// Fills the frame's tiles and private nodes, and its groups if it has them. False if a law gave
// no finite stress.
bool scatter_particles(const substep_view *view);

#endif
