// Where a body's points are in a substep.
#ifndef COUPLING_PAIRS_MEMBERS_H
#define COUPLING_PAIRS_MEMBERS_H

#include "src/coupling/pairs/model.h"
#include "src/coupling/part.h"
#include "src/geometry/extent.h"

typedef struct {
    vec3 position;
    int point;  // in its solver's set; of a material point, its slot
    int number; // in its body
    int block;  // of a material point
} member_point;

static inline const point_set *points_of(const meeting *met, matter kind)
{
    return met->coupled->sets[met->of[kind].set].points;
}

static inline const vec3 *mesh_positions(const meeting *met, const pair_body *body)
{
    return (const vec3 *)points_of(met, body->matter)->positions + body->vertices->first;
}

// A box that holds all that are out.
extent member_extent(const meeting *met, const pair_body *body);

// Lists those in a box, and returns their count. There must be room for all, and one more.
int member_points_in(const meeting *met, const pair_body *body, extent box, member_point *found);

static inline extent extent_of_points(const member_point *points, int count)
{
    extent box = EXTENT_EMPTY;
    for (int p = 0; p < count; p++) box = extent_add(box, points[p].position);
    return box;
}

#endif
