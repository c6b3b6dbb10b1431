#ifndef FEM_SOLID_HESSIAN_H
#define FEM_SOLID_HESSIAN_H

#include "src/fem/elements.h"

void solid_add_hessian(const void *instance, const element_state *state, bool is_clamped,
                       double *matrix);

#endif
