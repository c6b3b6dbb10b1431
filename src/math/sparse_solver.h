// Solves sparse systems. A result depends on the matrix and the request alone: not on the threads,
// nor on what was solved before.
#ifndef MATH_SPARSE_SOLVER_H
#define MATH_SPARSE_SOLVER_H

#include <stdint.h>

#include "src/math/sparse.h"

typedef enum {
    SPARSE_PCG,     // or MINRES where it is indefinite, or BiCGSTAB where it is unsymmetric
    SPARSE_CHOLMOD, // where the build has it and the matrix is symmetric; else as SPARSE_PCG
    SPARSE_JACOBI,
    SPARSE_GAUSS_SEIDEL
} sparse_method;

bool sparse_has_cholmod(void);

// What every simulation of a model shares. `held` has, for each node, a bit for each component
// whose row and column are left out, and whose solution is zero; it may be NULL. Both calls give
// NULL if there is no memory, and all that they make is freed with the arena.
typedef struct sparse_plan sparse_plan;
const sparse_plan *sparse_plan_new(const sparse_pattern *pattern, const uint8_t *held,
                                   sparse_method method, arena *memory);

// The operations of one factorisation over those of one iteration of PCG, or infinity without
// CHOLMOD: for choosing between them. A large factorisation does its operations twice as fast.
double sparse_factor_cost(const sparse_pattern *pattern, const uint8_t *held);

typedef struct sparse_solver sparse_solver;
sparse_solver *sparse_solver_new(const sparse_plan *plan, arena *memory);

// Takes a copy of the matrix for the solves that follow. A factor is kept if the matrix has the
// same bits as the last one.
void sparse_solver_load(sparse_solver *solver, const double *values, int threads);

// The same at less cost, for a symmetric matrix that differs from the last one only in the diagonal
// blocks of the nodes that are marked.
void sparse_solver_amend(sparse_solver *solver, const double *values, const bool *is_changed,
                         int threads);

typedef struct {
    double tolerance;       // of the residual, relative to the right-hand side; or round-off
    bool may_be_indefinite; // otherwise a symmetric matrix that is found so ends the solve
    bool is_transposed;
    int threads;
    long patience; // under CHOLMOD, the iterations of PCG that are tried before it factors
} sparse_request;

typedef enum {
    SPARSE_SOLVED,
    SPARSE_INDEFINITE,  // or singular; the solution means nothing
    SPARSE_UNCONVERGED, // the solution is finite, and the best that was found
    SPARSE_NO_MEMORY
} sparse_outcome;

// The two vectors must be different arrays. Iterations start from zero. Nothing here allocates but
// CHOLMOD, which takes and frees some work space at each factorisation.
sparse_outcome sparse_solve(sparse_solver *solver, const sparse_request *request,
                            const double *right_side, double *solution);

// Since the solver was made.
typedef struct {
    long solves, iterations, factorisations;
} sparse_work;

sparse_work sparse_solver_work(const sparse_solver *solver);

#endif
