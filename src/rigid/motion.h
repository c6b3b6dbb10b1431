// Between joint space and spatial vectors: J x down the trees, and J^T f up them.
#ifndef RIGID_MOTION_H
#define RIGID_MOTION_H

#include "src/rigid/kinematics.h"

// One spatial vector for each dof, and a zero at index -1 for the world, so that a body's is at
// its `dof` even if it is static. NULL if there is no memory.
static inline spatial *dof_spatials_new(const rigid_model *model, arena *memory)
{
    spatial *all = ARENA_ARRAY(memory, spatial, model->dof_count + 1);
    if (!all) return NULL;
    *all = SPATIAL_ZERO;
    return all + 1;
}

static inline spatial *dof_spatials_zeroed(const rigid_model *model, arena *memory)
{
    spatial *all = ARENA_ZEROED(memory, spatial, model->dof_count + 1);
    return all ? all + 1 : NULL;
}

// For a sum over subtrees that goes down the indices: returns what dof i - 1 inherits from dof i.
// That is all of it if it is the parent; otherwise the parent's entry takes it.
static inline spatial pass_upward(const int *parent, int i, spatial sum, spatial *sums)
{
    if (parent[i] == i - 1 && i > 0) return sum;
    sums[parent[i]] = spatial_add(sums[parent[i]], sum);
    return SPATIAL_ZERO;
}

// motions[i] = motions[parent] + S_i rates[i]
void motion_spread(const rigid_model *model, rigid_span span, const spatial *axes,
                   const double *rates, spatial *motions);

// Sums `forces` over subtrees, in place, and adds S_i . forces[i] to joint_forces[i].
void force_gather(const rigid_model *model, rigid_span span, const spatial *axes, spatial *forces,
                  double *joint_forces);

#endif
