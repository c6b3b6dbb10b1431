#include "src/mpm/transfer.h"

void scatter_with_cut(const scatter_target *target, int number, const stencils *s, int p,
                      const affine_quad *field)
{
    quad spare[SPARE_NODES];
    spare_clear(spare);
    stencil_add(s, p, *field, spare);
    target->privates[number] =
        cut_spread(&target->cuts->items[number], spare, target->tile + s->first[p]);
}

void stencils_divert(const cut_list *cuts, int first_slot, int group_count, stencils *s,
                     gather_source *sources, int source_count)
{
    for (int p = 0; cuts->of_slot && p < LANES * group_count; p++) {
        const int number = cuts->of_slot[first_slot + p], spare = TILE_NODES + SPARE_NODES * p;
        if (number < 0) continue;
        for (gather_source *own = sources; own < sources + source_count; own++)
            cut_collect(&cuts->items[number], own->nodes + s->first[p], own->privates[number],
                        own->nodes + spare);
        s->first[p] = spare;
    }
}
