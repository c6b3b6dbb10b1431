// The Gauss-Newton equations of a fit. Each segment's start meets only the unknowns and its
// neighbours' starts, so the starts are eliminated trial by trial, in time linear in their count.
//
// A row of the weighted Jacobian has columns for the unknowns, then the residual itself, and from
// `head` on for the start of its segment. The sum of such rows' outer products holds the matrix and
// the gradient at once.
#ifndef JOBS_IDENTIFY_NORMAL_H
#define JOBS_IDENTIFY_NORMAL_H

#include "src/jobs/identify/fit.h"

// Each but the factor has a row of `width` for each tangent coordinate.
typedef struct {
    double *own;     // the start's rows of the segment's sum
    double *tie;     // the next start's rows of the gap's
    double *factor;  // L of the start's matrix, once earlier starts are eliminated
    double *reduced; // L^-1 times the start's rows, with the next start's columns for its own
} segment_blocks;

typedef struct {
    arena memory;
    size_t head, width;     // whole numbers of wide values
    segment_blocks *blocks; // by segment, for this rank's
    size_t packed;          // the length of a packed lower triangle of unknowns and residual
    double *direct;         // such a triangle for each trial, before the elimination
    double *gathered;       // by trial: the same after it, and the diagonal before it

    // Of the unknowns' coordinates, with the starts eliminated and no priors.
    double *matrix, *gradient;
    double *direct_diagonal;
    double start_gain; // by which the cost would fall if the starts alone moved
} normal_equations;

// Free the arena whether or not this fails.
pb_status normal_new(const fit *problem, normal_equations *equations);

// linearize.c: at `now`, with the present weights.
pb_status normal_linearize(const fit *problem, normal_equations *equations);

// refresh.c: brings only the gradient up to `now`, by the adjoint. That costs two rollouts or so,
// where linearizing takes a backward pass for each degree of freedom.
pb_status normal_refresh(const fit *problem, normal_equations *equations);

// Eliminates the starts, whose diagonal grows by the fraction `damping`.
pb_status normal_reduce(const fit *problem, normal_equations *equations, double damping);

// Writes the starts of `next` that go with a change of the unknowns' coordinates, and with a
// fraction of the step that they would take alone.
pb_status normal_move_starts(const fit *problem, const normal_equations *equations,
                             const double *changes, double fraction);

// Adds to a matrix of the unknowns, so that no quaternion's length is left free.
void hold_turn_lengths(const fit *problem, double *matrix);

#endif
