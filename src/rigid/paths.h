// The dofs that move a body, and the rows that forces on bodies make over them.
#ifndef RIGID_PATHS_H
#define RIGID_PATHS_H

#include "src/rigid/kinematics.h"

// From the root to the body; empty if it is static.
static inline tree_part body_path(const rigid_model *model, int body)
{
    const tree_pattern *pattern = &model->pattern;
    const int last = model->bodies[body].dof;
    if (last < 0) return (tree_part){pattern->column, 0};
    return (tree_part){pattern->column + pattern->offset[last], pattern->depth[last] + 1};
}

// The dofs that move one body and not the other.
void unshared_paths(const rigid_model *model, const int bodies[2], tree_part own[2]);

// One path after the other. NULL if there is no memory.
const int *paths_join(const tree_part paths[2], arena *memory);

// A spatial force for each lane, by components.
typedef struct {
    wide torque[3], force[3];
} lane_forces;

// Adds `amounts` of a direction to each lane's torque or force.
static inline void lanes_add(wide components[3], vec3 direction, wide amounts)
{
    for (int k = 0; k < 3; k++)
        components[k] = wide_scale_add(direction[k], amounts, components[k]);
}

// Writes sign S_i . force for each dof of the path. The forces act at `point`, from its origin.
void lanes_project(const lane_forces *forces, vec3 point, double sign, const spatial *axes,
                   tree_part path, wide *jacobian);

#endif
