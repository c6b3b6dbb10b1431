// General square systems, by LU with pivoting. Zeros are skipped, so a matrix of many small blocks
// costs little more than reading it.
#ifndef MATH_LU_H
#define MATH_LU_H

#include <stdbool.h>

typedef struct {
    int size;
    double *entries; // by columns
    int *pivots;     // the row that each step of the elimination swapped with its own
} lu_matrix;

// Returns false if the matrix is singular or not finite.
bool lu_factor(const lu_matrix *a);

// x = A^-1 x, and x = A^-T x.
void lu_solve(const lu_matrix *factor, double *x);
void lu_solve_transposed(const lu_matrix *factor, double *x);

#endif
