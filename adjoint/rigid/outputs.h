#ifndef ADJOINT_RIGID_OUTPUTS_H
#define ADJOINT_RIGID_OUTPUTS_H

#include "adjoint/rigid/system.h"

// `seeded` is indexed by field. Returns false if there is no memory.
bool outputs_adjoint(const rigid_system *system, const double *qpos, const rigid_inputs *inputs,
                     const bool *seeded, const rigid_outputs *outputs_bar, arena *scratch,
                     double *qpos_bar, const rigid_inputs *inputs_bar,
                     const rigid_system_bar *system_bar);

#endif
