// Binomial checkpointing (Griewank 1992). With s checkpoints, the first at the start, and no
// window run forward more than r times before it is recorded, C(s + r, s) windows can be reversed.
#ifndef ADJOINT_TAPE_BINOMIAL_H
#define ADJOINT_TAPE_BINOMIAL_H

// How many of `windows` (at least 2) to pass before the next checkpoint, so that reversing them all
// takes the fewest forward runs. `checkpoints` counts the one at the start.
long binomial_advance(long windows, long checkpoints);

#endif
