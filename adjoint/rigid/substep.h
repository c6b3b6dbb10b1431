#ifndef ADJOINT_RIGID_SUBSTEP_H
#define ADJOINT_RIGID_SUBSTEP_H

#include "adjoint/rigid/dynamics.h"
#include "src/rigid/substep.h"

// Each returns false if there is no memory. The first turns the context's state cotangent from
// the new state's into the start's, and gives the rates', in scratch memory. The second uses those.
bool substep_advance_adjoint(const rigid_system *system, const rigid_frame *frame,
                             const adjoint_context *context, rigid_rates *rates_bar,
                             const rigid_system_bar *system_bar);
bool substep_accelerate_adjoint(const rigid_system *system, const rigid_frame *frame,
                                const adjoint_context *context, const rigid_rates *rates_bar,
                                const rigid_system_bar *system_bar);

// For the first stage's acceleration alone, whose cotangent it uses up.
bool first_acceleration_adjoint(const rigid_system *system, const rigid_frame *frame,
                                const adjoint_context *context, double *acceleration_bar,
                                const rigid_system_bar *system_bar);

#endif
