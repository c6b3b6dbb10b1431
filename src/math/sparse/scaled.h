// A symmetric matrix in its layout, scaled to S A S^T = L + D + L^T. S is block diagonal, and D is
// a multiple of the identity if the diagonal blocks of A are positive definite. So the iterations
// that follow need not apply a block-Jacobi preconditioner: it is in the matrix.
#ifndef MATH_SPARSE_SCALED_H
#define MATH_SPARSE_SCALED_H

#include "src/math/sparse/layout.h"

typedef struct {
    const sparse_layout *layout;
    double relaxation;       // omega, in D = omega 1
    bool has_plain_diagonal; // D is that; if not, A is not positive definite
    double *lower;           // L, whose blocks go by rows
    // A number or a mat3 for each row. S has zero rows for the components that are held.
    void *diagonal, *scales, *unscales; // D, S, and the inverse of S
} scaled_matrix;

static inline size_t scaled_length(const scaled_matrix *matrix)
{
    return (size_t)matrix->layout->row_count * (size_t)matrix->layout->stride;
}

// Check the arena afterwards.
scaled_matrix scaled_matrix_new(const sparse_layout *layout, double relaxation, arena *memory);

// `is_changed` is NULL, or marks the only nodes whose diagonal blocks differ from the last matrix.
void scaled_matrix_load(scaled_matrix *matrix, const double *values, const bool *is_changed,
                        int threads);

// Between the caller's vectors and scaled ones. Those that give the caller's leave out the nodes
// that have no row.
void scale_force(const scaled_matrix *matrix, const double *force, double *scaled);     // S f
void unscale_force(const scaled_matrix *matrix, const double *scaled, double *force);   // S^-1 f
void scale_motion(const scaled_matrix *matrix, const double *motion, double *scaled);   // S^-T x
void unscale_motion(const scaled_matrix *matrix, const double *scaled, double *motion); // S^T x

#endif
