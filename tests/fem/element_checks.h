// What every kind of element must satisfy. Each check takes a specimen that is prepared.
#ifndef TESTS_FEM_ELEMENT_CHECKS_H
#define TESTS_FEM_ELEMENT_CHECKS_H

#include "tests/fem/specimen.h"

typedef enum { GRADIENT, POTENTIAL, STRESSES, KERNEL_COUNT } kernel;

typedef struct {
    specimen *s;
    kernel which;
    element_wants wants;
    int threads;
} trial;

element_wants specimen_wants_all(void);

// In all the specimen's values, of a random loss on the kernel's results and on the masses.
double *find_cotangents(const trial *t, double *loss_value);

// Against differences: a kernel's adjoint; the gradient and the Hessian; and all of those.
void check_kernel(specimen *s, kernel which, int number);
void check_hessian(specimen *s);
void check_derivatives(specimen *s, int number);

// The clamped Hessian is positive semidefinite, and no less than the exact one if `is_above`.
// Returns the exact one's least eigenvalue, over its greatest.
double check_clamping(specimen *s, bool is_above);

// The same, after squeezing the mesh so that there is something to clamp.
void check_squeezed(specimen *s, bool is_above);

// Any rotation in space, or one about the plane's normal.
mat3 draw_turn(specimen *s);

// Moves both positions rigidly, each in its own way, which must turn the forces and keep the
// potential.
void check_frames(specimen *s, vec3 shift, double potential_tolerance, double force_tolerance);

// No result and no cotangent is vast, or not a number.
void check_moderate(specimen *s);

// The share of the longest stable substep at the present positions that the kind allows.
double stable_share(specimen *s);

#endif
