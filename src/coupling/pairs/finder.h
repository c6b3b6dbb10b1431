// What the searches of one substep share.
#ifndef COUPLING_PAIRS_FINDER_H
#define COUPLING_PAIRS_FINDER_H

#include "src/coupling/pairs/point_bins.h"
#include "src/coupling/pairs/sites.h"

// The facets or particles that are within the seekers' reach.
typedef struct {
    int *items, *seekers;
    float *distances; // [m] no more than a facet's
    int *nexts;       // the same seeker's next candidate, or -1
    int count, room;
} candidate_list;

// The search in hand. Its arrays have room for the points of any body.
typedef struct {
    contact_builder builder;
    arena *scratch;
    const pair_search *search;
    double reach; // [m]

    member_point *particles; // of a target that has no facets: those near the seeker's box
    int particle_count;
    member_point *seekers; // those near the target's box
    int seeker_count;
    point_bins bins;
    int *hits, *firsts; // the second has each seeker's first candidate, or -1
    candidate_list candidates;

    // For each search's own use.
    member_point *foot;
    vec3 *vectors;
    double *numbers;
    float *bounds;
} pair_finder;

// All three return false if there is no memory.
bool candidates_make_room(pair_finder *f, int more);
bool seek_facets(pair_finder *f);
bool seek_cloud(pair_finder *f);

static inline bool has_candidate_room(pair_finder *f, int more)
{
    return more <= f->candidates.room - f->candidates.count || candidates_make_room(f, more);
}

#endif
