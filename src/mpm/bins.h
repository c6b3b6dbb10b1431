// The particles that are out, sorted by block, then by body, then by their own numbers. The order
// depends on the state alone, and so does every sum that follows it.
#ifndef MPM_BINS_H
#define MPM_BINS_H

#include "src/mpm/model.h"

// One body's particles in one block. They take whole groups of LANES slots, and the last particle
// fills those that are left over.
typedef struct {
    int body, count, first_slot;
} segment;

typedef struct {
    uint64_t key;
    int first_segment, end_segment;
    int node_blocks[8]; // that its tile reaches: bit 0 of the index steps along x, 1 along y, 2
                        // along z
} particle_block;

// Kernels prefetch the particles so many slots ahead, and the slots go on that far past their end.
enum { LOOKAHEAD = 32 };

typedef struct {
    int *particles; // of each slot, by their numbers in their bodies
    segment *segments;
    particle_block *blocks;
    int slot_count, segment_count, block_count;
    int threads; // that so many particles are worth
} particle_bins;

// Leaves `node_blocks` to the grid. Fails, naming it, if a particle is off the lattice.
pb_status bins_sort(const mpm_model *model, const solver_context *context, particle_bins *bins);

// The threads that are worth starting for so many particles.
static inline int threads_for(long particle_count, int allowed)
{
    enum { PARTICLES_PER_THREAD = 600 };
    const long worth = particle_count / PARTICLES_PER_THREAD;
    return worth < 1 ? 1 : worth < allowed ? (int)worth : allowed;
}

#endif
