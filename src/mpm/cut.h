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
typedef struct {
    quad nodes[2 * (TILE_PLANE + TILE_ROW + 1) + 1];
} spare_stencil;

// Finds the cuts, and renews the normals by which particles know their side of each blade. A second
// call gives the same. False if there is no memory.
bool cuts_find(const mpm_model *model, const solver_context *context, const particle_bins *bins,
               cut_list *cuts);

// These two are each other's transposes. The first adds a stencil's values to the nodes that the
// particle may reach, and returns the sum of the others.
quad cut_spread(const cut *c, const spare_stencil *spare, quad *nodes);
void cut_collect(const cut *c, const quad *nodes, quad private_node, spare_stencil *spare);

// As stencil_scatter for a lane that is cut.
void cut_scatter(const cut *c, const stencils *s, int lane, const affine_quads *field, quad *nodes,
                 quad *private_node);

// Scatters the first `count` lanes of the group that starts at a slot.
INLINED void group_scatter(const cut_list *cuts, int slot, int count, const stencils *s,
                           const affine_quads *field, quad *tile, quad *privates)
{
    NOT_UNROLLED
    for (int lane = 0; lane < count; lane++) {
        const int k = cuts->of_slot ? cuts->of_slot[slot + lane] : -1;
        if (k < 0)
            stencil_scatter(s, lane, field, tile + s->first[lane]);
        else
            cut_scatter(&cuts->items[k], s, lane, field, tile + s->first[lane], &privates[k]);
    }
}

// The nodes as the particle in a slot sees them, given the tile's from its first on.
INLINED const quad *nodes_seen(const cut_list *cuts, int slot, const quad *nodes,
                               const quad *privates, spare_stencil *spare)
{
    const int k = cuts->of_slot ? cuts->of_slot[slot] : -1;
    if (k < 0) return nodes;
    cut_collect(&cuts->items[k], nodes, privates[k], spare);
    return spare->nodes;
}

#endif
