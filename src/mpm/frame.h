// What a substep leaves for its adjoint, and groups of particles as its kernels hold them.
#ifndef MPM_FRAME_H
#define MPM_FRAME_H

#include "src/mpm/rows.h"
#include "src/mpm/transfer.h"

// The state of LANES particles.
typedef struct {
    exact_lanes position[3];
    triple velocity;
    strain_state strain;
} particle_group;

typedef struct {
    particle_bins bins;
    sparse_grid grid;
    cut_list cuts;
    particle_group *groups; // before the substep, in the bins' order; NULL unless it is recorded
    lanes *next_velocities; // of the groups, as stacks, if those are recorded
    point_set points;       // the filled nodes, and then the private ones
    grid_values values;     // in scratch memory, for the forward substep alone
} mpm_frame;

// What each of a substep's loops reads.
typedef struct {
    const mpm_system *system;
    const mpm_frame *frame;
    field_values values;
    double substep; // h [s]
    const environs *around;
} substep_view;

// A tape is too large for the caches, and would only push the state out of them. These two pass
// them by: one writes some of its vectors, and one starts to read.
INLINED void record_write(void *to, const void *from, size_t first, size_t count)
{
    for (size_t i = 0; i < count; i++)
        lanes_stream((lanes *)to + first + i, ((const lanes *)from)[first + i]);
}

INLINED void record_prefetch(const void *start, size_t bytes)
{
    enum { CACHE_LINE = 64 };
    for (size_t at = 0; at < bytes; at += CACHE_LINE)
        __builtin_prefetch((const char *)start + at, 0, 0);
}

enum { GROUPS_AHEAD = LOOKAHEAD / LANES };

// Up to BATCH groups of one segment, from a slot on, with their constants.
typedef struct {
    const mpm_body *body;
    const int *particles;
    int first_slot, count; // of particles
    material_constants constants[BATCH];
    material_batch material;
} particle_batch;

// Takes the first batch of a segment, and then each next one. False past its end.
bool batch_begin(const substep_view *view, const segment *s, particle_batch *batch);
bool batch_next(const substep_view *view, const segment *s, particle_batch *batch);

#define EACH_BATCH(view, segment, batch)                              \
    for (bool has_more = batch_begin(view, segment, batch); has_more; \
         has_more = batch_next(view, segment, batch))

#define EACH_SEGMENT(s, bins, block)                                     \
    for (const segment *(s) = (bins)->segments + (block)->first_segment; \
         (s) < (bins)->segments + (block)->end_segment; (s)++)

// Makes room for the groups and their next velocities. False if there is no memory.
bool frame_make_record(mpm_frame *frame, arena *memory);

// Writes the recorded groups back into a state.
void frame_recall(const mpm_model *model, const mpm_frame *frame, double *state);

#endif
