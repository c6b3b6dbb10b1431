// The least of g.x + x.H x / 2 within bounds on each entry, for a dense positive definite H.
#ifndef MATH_BOX_QUADRATIC_H
#define MATH_BOX_QUADRATIC_H

#include "src/math/cholesky.h"

typedef struct {
    int size;
    const double *hessian; // size x size, both triangles
    const double *gradient, *lower, *upper;

    double *x;      // a guess, and then the answer
    int *free;      // room for `size`; gets the entries that no bound holds, in order
    int free_count; // how many those are
    double *factor; // room for size x size; gets L of those rows of H, free_count square
    double *work;   // room for 2 size
} box_quadratic;

// False if the free rows of H are not positive definite.
bool box_quadratic_solve(box_quadratic *problem);

#endif
