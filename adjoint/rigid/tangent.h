// Between the state's cotangent and rows of Jacobians in the tangent state.
#ifndef ADJOINT_RIGID_TANGENT_H
#define ADJOINT_RIGID_TANGENT_H

#include "src/rigid/tangent.h"

// Makes a zeroed `state_bar` the gradient of one entry of the tangent state at `qpos`.
void tangent_seed(const rigid_model *model, const double *qpos, int entry,
                  const rigid_state *state_bar);

// Writes the cotangent of a displacement of `qpos`.
void displacement_adjoint(const rigid_model *model, const double *qpos, const double *qpos_bar,
                          double *displacement_bar);

// Writes the tangent state's cotangent.
void tangent_adjoint(const rigid_model *model, const double *qpos, const rigid_state *state_bar,
                     double *tangent_bar);

// For one substep that moves the positions at its new velocity: fills the position rows of a
// Jacobian of the new tangent state from its velocity rows. `is_by_state` says that its columns are
// those of the old tangent state.
void position_rows_fill(const rigid_model *model, const double *next_qvel, bool is_by_state,
                        size_t width, double *matrix);

#endif
