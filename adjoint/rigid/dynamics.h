#ifndef ADJOINT_RIGID_DYNAMICS_H
#define ADJOINT_RIGID_DYNAMICS_H

#include "adjoint/base/solver.h"
#include "adjoint/rigid/kinematics.h"
#include "src/rigid/dynamics.h"

// The cotangents of one evaluation's results, which dynamics_adjoint uses up, and where it adds
// those of its arguments.
typedef struct {
    double *acceleration, *act_rates;
    double *drives; // of each actuator
    kinematics_bar placed;

    rigid_state state;
    rigid_inputs inputs;
    const rigid_system_bar *system;
} dynamics_bar;

// Returns false if there is no memory.
bool dynamics_adjoint(const rigid_system *system, const rigid_inputs *inputs, const dynamics *d,
                      const dynamics_bar *d_bar, const adjoint_context *context);

#endif
