// What a solver's adjoint gives the tape: the mirror of src/base/solver.h.
#ifndef ADJOINT_BASE_SOLVER_H
#define ADJOINT_BASE_SOLVER_H

#include "adjoint/base/exchange.h"
#include "src/base/solver.h"

// An observer adds to the observed solver's cotangents, those of its constants included.
typedef struct {
    observed_solver forward;
    void *adjoint;
    field_values bar;
} observed_adjoint;

struct meeting_bar;

typedef struct {
    // The state, inputs and parameters that the forward call had. A solver with `recall` has its
    // state only for the outputs.
    field_values values;
    field_values bar;  // their cotangents, and the outputs'
    arena *scratch;    // cleared before each substep
    long *unconverged; // counts the solves that stopped short of their tolerance
    pb_error *error;
    int threads;
    double time, substep; // [s]
    double tolerance;     // the relative residual of a solve

    // In a substep of a solver with points.
    const environs *around;
    environs_bar *around_bar;                 // in `after_coupling` and `solve`
    const struct obstacle_set_bar *obstacles; // in `solve`

    // For the outputs and `sense` alone.
    const observed_adjoint *observed; // NULL unless the solver is an observer
    const observed_adjoint *also_observed;
    arena *frame;
    const void *evaluation; // what `evaluate` made at these values, or NULL
} adjoint_context;

// A solver with no state needs `outputs` alone; any other call may then be NULL. Without `create`
// the calls get the instance as their `adjoint`.
typedef struct {
    // Room for the cotangents of an instance's derived constants. `parameters_bar` stays at this
    // address. NULL if there is no memory.
    void *(*create)(const void *instance, double *parameters_bar, arena *memory);

    // Zeroes those, and says which fields' gradients will be read, by the solver's own numbers.
    // Skipping the others must not change a bit of these.
    void (*restart)(void *adjoint, const bool *wanted);

    // Together these turn the state's cotangent into that before the substep, and add to the
    // inputs', the parameters' and the constants'. Either is NULL where it has nothing to do.
    pb_status (*after_coupling)(void *adjoint, const adjoint_context *context, const void *frame);
    pb_status (*before_coupling)(void *adjoint, const adjoint_context *context, const void *frame);

    // What this adds to the cotangents of outputs goes back with the user's own.
    pb_status (*sense)(void *adjoint, const adjoint_context *context, const void *frame);

    // Adds what the outputs that `seeded` marks give.
    pb_status (*outputs)(void *adjoint, const adjoint_context *context, const bool *seeded);

    // Adds what the constants' cotangents give to the context's parameter cotangents, which are a
    // copy. Its own sums stay as they are, since the pass may go on.
    pb_status (*prepare)(const void *adjoint, const adjoint_context *context);

    // Fails, naming the entity, if an entry of the state's cotangent is not within `limit`.
    pb_status (*check)(const void *adjoint, const adjoint_context *context, double limit);

    // May be NULL. Runs the forward part of `outputs` once for many cotangents. Here the scratch
    // arena lasts as long as the frame.
    pb_status (*evaluate)(const void *adjoint, const adjoint_context *context,
                          const void **evaluation);

    // For a solver with `points`, between the two halves of a substep's adjoint.
    const point_set_bar *(*points)(const void *adjoint);
    pb_status (*solve)(void *adjoint, const adjoint_context *context, const void *frame);

    // For a part of the coupler that has the calls of these names.
    pb_status (*lead)(const struct meeting_bar *meeting);
    pb_status (*follow)(const struct meeting_bar *meeting);
    pb_status (*exchange)(const struct meeting_bar *meeting);
    pb_status (*review)(const struct meeting_bar *meeting);
} solver_adjoint;

#endif
