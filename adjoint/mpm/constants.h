#ifndef ADJOINT_MPM_CONSTANTS_H
#define ADJOINT_MPM_CONSTANTS_H

#include "src/mpm/constants.h"

void constants_derive_adjoint(mpm_material material, const property_row *properties, double cell,
                              const double constants_bar[CONSTANT_COUNT],
                              property_row *properties_bar);

#endif
