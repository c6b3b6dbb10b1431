#ifndef ADJOINT_RIGID_BLOCK_H
#define ADJOINT_RIGID_BLOCK_H

#include "adjoint/rigid/motion.h"
#include "src/rigid/block.h"

// The adjoints of rows differentiate (J u) . f(J (a + damping v) + spring) with u and a held. These
// are the three motions that J acts on there.
typedef struct {
    motion u, acceleration, velocity;
} row_motions;

#endif
