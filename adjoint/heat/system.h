// Substeps add to the cotangents of a body's matrices and weights. The elements are visited once,
// when the parameters' gradients are asked for.
#ifndef ADJOINT_HEAT_SYSTEM_H
#define ADJOINT_HEAT_SYSTEM_H

#include "adjoint/base/solver.h"
#include "adjoint/heat/load.h"
#include "src/heat/system.h"

// Whether a gradient that will be read depends on a term's inputs, or on its weights.
typedef struct {
    bool inputs, weights;
} term_wishes;

typedef struct {
    const heat_system *system;
    heat_constants bar;
    term_wishes *wishes;
    bool wants_parameters;
} heat_pass;

// It leaves `bar` as it is. False if there is no memory.
bool heat_assemble_adjoint(const heat_body *body, const double *parameters, double substep,
                           heat_constants bar, arena *scratch, double *parameters_bar);

// ---- step.c

pb_status heat_step_adjoint(const heat_pass *pass, const adjoint_context *context, step_phase phase,
                            const double *change);

// ---- outputs.c

void heat_outputs_adjoint(const heat_pass *pass, const field_values *values, const bool *seeded,
                          const field_values *bar);

#endif
