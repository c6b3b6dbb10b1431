#ifndef ADJOINT_FEM_SOLID_STRESSES_H
#define ADJOINT_FEM_SOLID_STRESSES_H

#include "adjoint/fem/elements.h"

void solid_stresses_adjoint(void *made, const element_state *state,
                            const element_stresses *stresses_bar, const element_state_bar *bar);

#endif
