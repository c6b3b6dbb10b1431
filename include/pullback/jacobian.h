// The Jacobians of one step, and the tangent space in which they are given.
//
// The tangent state has 2 nv + na entries: a displacement of the positions, with one entry for
// each of qvel's, then qvel, then act. A rotation's displacement is a rotation vector in the
// turned axes, as its velocity is.
#ifndef PULLBACK_JACOBIAN_H
#define PULLBACK_JACOBIAN_H

#include "pullback/sim.h"

PB_BEGIN

// In place of a field: the tangent state.
enum { PB_TANGENT = -2 };

// Room for one matrix, in row-major order: a row for each entry of `of`, and a column for each
// entry of `wrt`. A is {PB_TANGENT, PB_TANGENT}, B is {PB_TANGENT, ctrl}, C is
// {sensordata, PB_TANGENT} and D is {sensordata, ctrl}.
typedef struct {
    pb_field of;  // PB_TANGENT, after the step; or an output, before it
    pb_field wrt; // PB_TANGENT, before the step; or an input or a parameter
    double *data;
    size_t length;
} pb_jacobian;

// Fills the matrices for the step that pb_step would take now. The simulation does not change, and
// its tape records nothing. `exact` may be NULL; it becomes false if a constraint solve stopped
// on its iteration cap. After a failure the matrices hold no result. A scene with
// particles or tools has more state than the tangent state, and is refused.
PB_API pb_status pb_step_jacobians(pb_sim *sim, const pb_jacobian *matrices, size_t count,
                                   bool *exact, pb_error *error);

// Moves `qpos` by a displacement, and leaves its quaternions with unit length.
PB_API pb_status pb_qpos_add(const pb_model *model, double *qpos, size_t qpos_length,
                             const double *displacement, size_t displacement_length,
                             pb_error *error);

// Writes the shortest displacement that moves `from` to `to`.
PB_API pb_status pb_qpos_subtract(const pb_model *model, const double *to, const double *from,
                                  size_t qpos_length, double *displacement,
                                  size_t displacement_length, pb_error *error);

PB_END

#endif
