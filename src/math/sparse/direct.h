// Cholesky factorisation by CHOLMOD, in builds that have it.
#ifndef MATH_SPARSE_DIRECT_H
#define MATH_SPARSE_DIRECT_H

#include "src/math/sparse/graph.h"
#include "src/math/sparse/vectors.h"

// The order of elimination, and the pattern of the factor. Both calls give NULL if there is no
// memory, and CHOLMOD's own is freed with the arena.
typedef struct direct_plan direct_plan;
const direct_plan *direct_plan_new(const sparse_graph *graph, arena *memory, arena *scratch);

// Of one factorisation.
double direct_operations(const direct_plan *plan);

typedef struct direct_solver direct_solver;
direct_solver *direct_solver_new(const direct_plan *plan, arena *memory);

// SPARSE_INDEFINITE unless the matrix is positive definite.
sparse_outcome direct_factor(direct_solver *solver, const double *values);

// With a factor that succeeded.
sparse_outcome direct_substitute(direct_solver *solver, const sparse_round *round);

#endif
