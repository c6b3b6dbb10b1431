// The nearest positive semidefinite matrix to a small symmetric one.
#ifndef MATH_SEMIDEFINITE_H
#define MATH_SEMIDEFINITE_H

// Takes out the negative eigenvalues, which Jacobi's rotations find.
void make_semidefinite(double matrix[9][9]);

#endif
