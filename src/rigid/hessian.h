// Assembly of H = M + J^T D J for one island.
#ifndef RIGID_HESSIAN_H
#define RIGID_HESSIAN_H

#include "src/rigid/solve.h"

// A block's rows laid along the path that holds its dofs, so that they line up with H's rows. Only
// the groups of four places that have any of its dofs are kept.
typedef struct {
    wide *rows;  // for each group, one wide value for each of the four rows
    int *places; // where each group starts, rising; then INT_MAX
} block_layout;

// Check the arena afterwards.
block_layout *block_layouts_new(const constraint_problem *problem, const tree_pattern *pattern,
                                arena *scratch);

// Writes H, at the solution's forces, in the place of its factor.
void hessian_assemble(const constraint_problem *problem, const island *group,
                      const block_layout *layouts, const constraint_solution *solution);

#endif
