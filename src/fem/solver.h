// Finite elements, as the engine sees them. The description is a fem_description.
#ifndef FEM_SOLVER_H
#define FEM_SOLVER_H

#include "src/vertices/balance.h"

typedef struct {
    vertex_frame vertices;
    const struct obstacle_set *obstacles;
} fem_frame;

// x - h v, from which an explicit body's damping is measured. NULL if there is no memory.
vec3 *earlier_positions(const vertex_balance *balance, arena *memory);

extern const solver_type fem_solver;

#endif
