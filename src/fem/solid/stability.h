#ifndef FEM_SOLID_STABILITY_H
#define FEM_SOLID_STABILITY_H

#include "src/fem/elements.h"

double solid_stable_substep(const void *made, const double *masses, arena *scratch);

#endif
