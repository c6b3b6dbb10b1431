// Joint and tendon equalities: x = p(y) for a quartic p, where x and y are two lengths, each
// measured from its value at qpos0. Without a second, y is zero.
#ifndef RIGID_COUPLING_ROWS_H
#define RIGID_COUPLING_ROWS_H

#include "src/rigid/block.h"
#include "src/rigid/softness.h"
#include "src/rigid/tendon.h"

enum { COUPLING_DEGREE = 4 };

// Where one side's numbers are, among the parameters and weights or among their cotangents.
typedef struct {
    double *reference, *inverse_weight;
} coupled_sources;

coupled_sources coupling_sources(const rigid_model *model, const rigid_parameters *parameters,
                                 const inverse_weights *weights, int e, int side);

typedef struct {
    int side_count;
    linkage sides[2];
    double y, slope, bend; // y, p'(y) and p''(y)
    softness given;        // its violation is x - p(y)
} coupling;

coupling coupling_of(const rigid_system *system, const double *qpos, const linkage *tendons, int e);

// Returns false if there is no memory.
bool coupling_block(const rigid_system *system, const rigid_state *state, const linkage *tendons,
                    int e, arena *memory, row_block *block);

#endif
