// Tendons. A fixed one's length is the sum of wrap_prm times qpos. A spatial one's is the sum of
// the distances between its sites, each over the divisor of the last pulley before it.
#ifndef RIGID_TENDON_H
#define RIGID_TENDON_H

#include "src/rigid/linkage.h"

// One for each tendon; NULL if there is no memory.
linkage *tendons_compute(const rigid_system *system, const double *qpos, const kinematics *placed,
                         arena *memory);

static inline bool tendon_is_fixed(const rigid_description *scene, int t)
{
    const tendon_description *tendon = &scene->tendons[t];
    return tendon->term_count == 0 || scene->terms[tendon->first_term].type == TERM_JOINT;
}

// A fixed tendon's coefficients, over qpos.
static inline sparse_row tendon_length_row(const rigid_system *system, int t)
{
    const tendon_description *tendon = &system->model->scene->tendons[t];
    return (sparse_row){tendon->term_count, system->model->term_positions + tendon->first_term,
                        system->parameters.wrap_prm + tendon->first_term};
}

// Walks the straight pieces of a spatial tendon. Start with {.term = first_term, .pulley = -1}.
typedef struct {
    int term, pulley;       // the term that the piece ends on, and the last pulley
    site_pair sites;        // its end, then its start
    vec3 direction;         // from the start to the end; x where they coincide
    double distance, share; // share = 1 / divisor
} tendon_piece;

// Moves to the next piece, if there is one.
bool tendon_next_piece(const rigid_system *system, const kinematics *placed, int t,
                       tendon_piece *piece);

#endif
