#ifndef ADJOINT_RIGID_SOFTNESS_H
#define ADJOINT_RIGID_SOFTNESS_H

#include "src/rigid/softness.h"

void softness_law_adjoint(softness given, double least_time, row_law law_bar, softness *given_bar);

#endif
