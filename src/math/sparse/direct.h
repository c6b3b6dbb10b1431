// Cholesky factorisation by CHOLMOD, in builds that have it.
#ifndef MATH_SPARSE_DIRECT_H
#define MATH_SPARSE_DIRECT_H

#include "src/math/sparse/graph.h"
#include "src/math/sparse/vectors.h"

// The order of elimination, and the pattern of the factor. Both calls give NULL if there is no
// memory, and CHOLMOD's own is freed with the arena.
typedef struct direct_plan direct_plan;
const direct_plan *direct_plan_new(const sparse_graph *graph, arena *memory, arena *scratch);

// Of one factorisation with one unknown at each node, or infinity if there is no memory.
double direct_operations(const sparse_graph *graph, arena *scratch);

typedef struct direct_solver direct_solver;
direct_solver *direct_solver_new(const direct_plan *plan, arena *memory);

// Keeps `values`, which must stay as they are until the next call, and forgets the factors.
void direct_solver_load(direct_solver *solver, const double *values);

// By L L^T. SPARSE_INDEFINITE unless the matrix is positive definite.
sparse_outcome direct_definite(direct_solver *solver, const sparse_round *round);

// By L D L^T without pivoting, which may be unstable. It has no dense kernels, so it gives
// SPARSE_INDEFINITE at once where iterating is likely to be faster.
sparse_outcome direct_indefinite(direct_solver *solver, const sparse_round *round);

#endif
