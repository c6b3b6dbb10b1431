// Passes over a scaled matrix, shared among threads by slices, with the same bits for any count.
#ifndef MATH_SPARSE_SWEEPS_H
#define MATH_SPARSE_SWEEPS_H

#include "src/math/sparse/scaled.h"

// y = (L + D + L^T) x
void sweep_multiply(const scaled_matrix *matrix, const double *x, double *y, int threads);

// y = (1 + L)^-1 x
void sweep_forward(const scaled_matrix *matrix, const double *x, double *y, int threads);

// Conjugate gradients on B = (1 + L)^-1 (L + D + L^T) (1 + L^T)^-1, which is to precondition by
// symmetric over-relaxation. Eisenstat (1981) saw that B costs no more than the matrix itself:
//   B p = t + u,  t = (1 + L^T)^-1 p,  u = (1 + L)^-1 (p + (omega - 2) t).
// The solution of the scaled system moves along t.
typedef struct {
    double *x, *r, *p, *t, *u;
} conjugate_vectors;

typedef struct {
    double curvature; // p . B p
    double square;    // t . t
} direction_sums;

// p = r + beta p, and its t and u. It needs t to be zero.
direction_sums sweep_direction(const scaled_matrix *matrix, const conjugate_vectors *vectors,
                               double beta, int threads);

// x += alpha t, r -= alpha (t + u), t = 0. Returns r . r.
double sweep_advance(const scaled_matrix *matrix, const conjugate_vectors *vectors, double alpha,
                     int threads);

#endif
