// The inverse weights' derivatives in the parameters, kept from one step's Jacobian to the next.
// Their adjoint costs more than that of a whole substep, and is the same at every state.
#ifndef ADJOINT_RIGID_WEIGHT_ROWS_H
#define ADJOINT_RIGID_WEIGHT_ROWS_H

#include "adjoint/rigid/system.h"

// A row has the entries of the fields that the weights depend on, one field after another.
typedef struct {
    double **rows;      // by weight; each is allocated when it is first needed
    bool *is_current;   // by weight
    double *parameters; // a row of the values for which that holds
    size_t count, width;
} weight_rows;

// Check the arena afterwards.
weight_rows weight_rows_new(const rigid_model *model, arena *memory);

// Forgets the rows if the system's parameters have changed.
void weight_rows_check(weight_rows *kept, const rigid_system *system);

// Does what inverse_weights_adjoint would for the `wanted` fields, and marks that as done in `bar`.
// Returns false if there is no memory.
bool weight_rows_apply(weight_rows *kept, const rigid_system *system, const bool *wanted,
                       arena *memory, arena *scratch, rigid_system_bar *bar);

#endif
