// Compatible particle-in-cell (CPIC; Hu and others, 2018): a particle exchanges nothing with the
// nodes beyond a blade.
//
// Their share of its mass, momentum and stress goes to a private node at the particle instead. The
// coupler presses that node against the blade, and it stands in for them in the gather. So the
// blade takes the material's pressure, holds no tension, and momentum is kept.
#ifndef MPM_CUT_H
#define MPM_CUT_H

#include "src/mpm/grid.h"

typedef struct {
    int body, particle;
    uint32_t beyond; // a bit for each node of its stencil, along x first
} cut;

typedef struct {
    int count;
    const cut *items;
    const blade_contact *contacts;
    const int *of_slot; // or -1; the whole is NULL if there are no cuts
} cut_list;

// Room for one stencil, laid out as in a tile.
enum { SPARE_NODES = 2 * (TILE_PLANE + TILE_ROW + 1) + 1 };

// Those of the slots from one on, or NULL if there are no cuts.
static inline const int *cut_numbers_from(const cut_list *cuts, int slot)
{
    return cuts->of_slot ? cuts->of_slot + slot : NULL;
}

// Finds the cuts, and renews the normals by which particles know their side of each blade. A second
// call gives the same. False if there is no memory.
bool cuts_find(const mpm_model *model, const solver_context *context, const particle_bins *bins,
               cut_list *cuts);

// These two are each other's transposes. The first adds a stencil's values to the nodes that the
// particle may reach, and returns the sum of the others.
quad cut_spread(const cut *c, const quad *spare, quad *nodes);
void cut_collect(const cut *c, const quad *nodes, quad private_node, quad *spare);

// Zeroes the stencil's nodes.
void spare_clear(quad *spare);

#endif
