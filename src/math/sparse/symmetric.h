// Iterative methods for symmetric matrices. Each does one round, on the caller's vectors.
#ifndef MATH_SPARSE_SYMMETRIC_H
#define MATH_SPARSE_SYMMETRIC_H

#include "src/math/sparse/sweeps.h"
#include "src/math/sparse/vectors.h"

typedef struct {
    scaled_matrix matrix;
    conjugate_vectors vectors; // the other methods use them as they like
    double *spare[2];
    double square, beta; // r . r, and the next factor of p: for conjugate gradients to resume
} symmetric_solver;

// Check the arena afterwards.
symmetric_solver symmetric_solver_new(const sparse_layout *layout, sparse_method method,
                                      arena *memory);

// These three give SPARSE_INDEFINITE when they meet a direction whose curvature is not positive.
sparse_outcome conjugate_gradients(symmetric_solver *solver, const sparse_round *round);
sparse_outcome jacobi_iterations(symmetric_solver *solver, const sparse_round *round);
sparse_outcome gauss_seidel_iterations(symmetric_solver *solver, const sparse_round *round);

// MINRES (Paige and Saunders 1975), for any matrix that is not singular.
sparse_outcome minimal_residuals(symmetric_solver *solver, const sparse_round *round);

// y = A x at the nodes that have rows. It does not keep conjugate gradients from resuming.
void symmetric_multiply(symmetric_solver *solver, const double *x, double *y, int threads);

#endif
