// The solver's side of a backward pass.
#ifndef ADJOINT_MPM_PASS_H
#define ADJOINT_MPM_PASS_H

#include "adjoint/base/solver.h"
#include "src/mpm/frame.h"

// The gradients of a body that cost work, and that may not be wanted.
typedef struct {
    bool mass; // the density's or the volume's
    bool viscosity;
} body_wants;

// Cotangents of a particle's start, from a part of the coupler that has read it. They wait until
// the substep's adjoint is done with those of its end.
typedef struct particle_start_bar {
    vec3 position, velocity;
    int body, particle;
    const struct particle_start_bar *next;
} particle_start_bar;

typedef struct {
    const mpm_system *system;
    body_wants *wants;
    double **constants_bar, **law_rows; // for each body
    bool may_overflow; // a substep has left a cotangent that is huge or not a number

    // In scratch memory, for the substep in hand.
    grid_values velocities, grid_bar;
    point_set_bar points_bar;
    const particle_start_bar *starts_bar;
} mpm_pass;

// What each of a substep's backward loops reads.
typedef struct {
    substep_view view;
    const mpm_pass *pass;
    field_values bar;
    int threads;
} backward_view;

#endif
