// A direction in which a step's potential falls.
//
// The exact Hessian converges fastest, but may be indefinite. Then it is blended with the clamped
// one, as little as makes it definite, and if that one is singular the masses are added. Once the
// steps hardly change, only the blocks of ties and contact are renewed.
#ifndef FEM_DIRECTION_H
#define FEM_DIRECTION_H

#include "src/fem/problem.h"

typedef struct expectation {
    expected_forces forces;
    struct expectation *next;
    int obstacle;
} expectation;

typedef struct {
    const step_problem *problem;
    double blend; // the clamped Hessian's share that is tried first
    double shift; // [1/s^2] times the masses, added to the diagonal
    bool factors; // PCG has taken too long
    double *exact, *clamped;
    expectation **expectations; // for each vertex, a list of its touches

    bool holds_elements; // the solver has the last matrix, with no blend and no shift
    vec3 *assembled_at;  // [m] the steps at which its elements' part was found
    bool *is_touched;    // for each vertex: contact has added to its own block since
    double *bare_blocks; // those blocks before it did
    double last_norm;    // [N] of the residuals at the last direction

    // What the positions' round-off does to the residuals' norm [N], and its energy [J].
    double residual_noise, energy_noise;
} direction_finder;

// For one substep. False if there is no memory.
bool direction_begin(direction_finder *finder, const step_problem *problem);

// Solves H direction = right_side along the free axes, to a relative tolerance, with H at `at`.
// Where `carried` is given, the right side is minus H times that instead.
sparse_outcome direction_find(direction_finder *finder, const iterate *at, double tolerance,
                              const vec3 *carried, vec3 *right_side, vec3 *direction);

// Moves the expected forces of contact along a direction that was found at `at`.
void direction_follow(direction_finder *finder, const iterate *at, const vec3 *direction);

// Corrects such a direction at the vertices whose ties open, close or slip along it.
void direction_settle_ties(const step_problem *problem, const iterate *at, vec3 *direction);

// After a whole step the next matrix may be nearer to the exact one.
void direction_trust(direction_finder *finder);

// Sets the two noises from the body's matrix, at the steps that were last placed. Returns the mean
// diagonal entry over the mean mass [1/s^2].
double direction_measure_noise(direction_finder *finder, const double *matrix);

#endif
