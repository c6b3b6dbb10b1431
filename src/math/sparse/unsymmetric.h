// Unsymmetric matrices: BiCGSTAB (van der Vorst 1992), preconditioned by LU factors without
// pivoting. Complete ones leave it one iteration, or a few if a pivot was small.
#ifndef MATH_SPARSE_UNSYMMETRIC_H
#define MATH_SPARSE_UNSYMMETRIC_H

#include "src/math/sparse/fill.h"
#include "src/math/sparse/vectors.h"

enum { UNSYMMETRIC_VECTORS = 9 };

typedef struct {
    const unknown_matrix *matrix;
    const factor_pattern *pattern;
    double *values;
    double *factors; // L below the diagonal, U above it, and the inverse of U's diagonal on it
    int *diagonals;  // the entry of each row
    int *entries;    // of each column in the row that is being factored, or -1
    int shift;       // which of the ever safer factorisations `factors` is, or -1 for none
    double *vectors[UNSYMMETRIC_VECTORS];
} unsymmetric_solver;

// Check the arena afterwards.
unsymmetric_solver unsymmetric_solver_new(const factor_pattern *pattern, arena *memory);
void unsymmetric_solver_load(unsymmetric_solver *solver, const double *values);
sparse_outcome biconjugate_gradients(unsymmetric_solver *solver, const sparse_round *round);

#endif
