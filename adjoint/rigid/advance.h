#ifndef ADJOINT_RIGID_ADVANCE_H
#define ADJOINT_RIGID_ADVANCE_H

#include "src/rigid/model.h"

void positions_advance_adjoint(const rigid_model *model, const double *qpos, const double *qvel,
                               double duration, const double *next_bar, double *qpos_bar,
                               double *qvel_bar);

#endif
