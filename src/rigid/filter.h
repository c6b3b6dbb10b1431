// Which geoms may collide.
#ifndef RIGID_FILTER_H
#define RIGID_FILTER_H

#include "src/base/sort.h"
#include "src/rigid/fields.h"

// The geom of the earlier shape type comes first, and the lower index at equal types.
typedef struct {
    int first, second;
    int pair; // the <pair> that asks for it, or -1
} geom_pair;

// Pairs in `listed` are tried at every substep. In a small scene that is all of them. In a large
// one it is the <pair> elements and the planes', and a sweep finds the pairs among `swept`.
typedef struct {
    geom_pair *listed;
    int listed_count;
    int *swept, swept_count;
    int *colliding, colliding_count;           // geoms that are in either
    sort_item *excluded_bodies, *paired_geoms; // sorted pair_keys
} contact_filter;

// Returns false if there is no memory.
bool contact_filter_build(contact_filter *filter, const rigid_model *model, arena *memory);

// Whether two geoms collide by their contype, conaffinity and bodies, and have no <pair>.
bool contact_filter_allows(const rigid_model *model, int a, int b);

geom_pair geom_pair_make(const rigid_description *scene, int a, int b, int pair);

// One number for two indices below `count`, whatever their order.
static inline double pair_key(int a, int b, int count)
{
    return a < b ? (double)a * count + b : (double)b * count + a;
}

#endif
