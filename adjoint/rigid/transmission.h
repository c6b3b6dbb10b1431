#ifndef ADJOINT_RIGID_TRANSMISSION_H
#define ADJOINT_RIGID_TRANSMISSION_H

#include "adjoint/rigid/linkage.h"

void transmissions_adjoint(const rigid_system *system, const double *qpos, const kinematics *placed,
                           const linkage *tendons, const linkage_bar *transmissions_bar,
                           const kinematics_bar *placed_bar, linkage_bar *tendons_bar,
                           double *qpos_bar, const rigid_parameters *parameters_bar);

#endif
