#ifndef ADJOINT_RIGID_BLOCK_H
#define ADJOINT_RIGID_BLOCK_H

#include "adjoint/rigid/motion.h"
#include "src/rigid/block.h"

// The adjoints of rows differentiate (J u + f_bar) . f(J (a + damping v) + spring) with u and a
// held. These are the motions that J acts on there, and the bias accelerations, which give J' v
// and have no rates.
typedef struct {
    motion u, acceleration, velocity, bias;
} row_motions;

// A constraint's blocks as they were solved.
typedef struct {
    const block_force *forces;
    const wide *forces_bar; // f_bar: what a loss on the forces themselves gives; or NULL
} solved_rows;

static inline wide direct_force_bar(solved_rows solved, int block)
{
    return solved.forces_bar ? solved.forces_bar[block] : wide_splat(0);
}

static inline void solved_rows_skip(solved_rows *solved, int block_count)
{
    solved->forces += block_count;
    if (solved->forces_bar) solved->forces_bar += block_count;
}

#endif
