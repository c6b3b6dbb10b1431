// The velocity rows of A and B for one substep of Euler or implicitfast, all at once.
#ifndef ADJOINT_RIGID_JACOBIAN_H
#define ADJOINT_RIGID_JACOBIAN_H

#include "adjoint/rigid/system.h"
#include "src/rigid/substep.h"

// A row for each dof. Its entries are by the tangent state, and then by ctrl.
typedef struct {
    const double *entries;
    size_t stride;
} velocity_rows;

// Whether velocity_rows_compute knows every force in this system. The adjoint knows them all.
bool velocity_rows_cover(const rigid_system *system);

// The rows lie in `scratch`. `unread` takes the parameters' cotangents, which mean nothing. Returns
// false if there is no memory.
bool velocity_rows_compute(const rigid_system *system, const rigid_inputs *inputs,
                           const rigid_frame *frame, const rigid_system_bar *unread, arena *scratch,
                           velocity_rows *result);

#endif
