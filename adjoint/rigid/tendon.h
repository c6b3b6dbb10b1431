#ifndef ADJOINT_RIGID_TENDON_H
#define ADJOINT_RIGID_TENDON_H

#include "adjoint/rigid/linkage.h"

void tendons_adjoint(const rigid_system *system, const double *qpos, const kinematics *placed,
                     const linkage_bar *tendons_bar, const kinematics_bar *placed_bar,
                     double *qpos_bar, const rigid_parameters *parameters_bar);

#endif
