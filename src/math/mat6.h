// General 6x6 systems, by LU with row pivoting. A LAPACK call costs more than this whole solve.
#ifndef MATH_MAT6_H
#define MATH_MAT6_H

typedef struct {
    double entries[6][6];
    int rows[6]; // after factoring: the row of A that each row of L U holds
} mat6;

void mat6_factor(mat6 *a);

// x = A^-1 x, and x = A^-T x.
void mat6_solve(const mat6 *factor, double x[6]);
void mat6_solve_transposed(const mat6 *factor, double x[6]);

#endif
