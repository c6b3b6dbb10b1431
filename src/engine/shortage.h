// What a step says when memory runs out: what needed it, what would help, and which limit it met.
// Each of these passes a status on, and does nothing unless that is PB_ERROR_MEMORY.
#ifndef ENGINE_SHORTAGE_H
#define ENGINE_SHORTAGE_H

#include "src/engine/model.h"

// Follows a bare "out of memory" with "for `need`". One that says more already is left as it is.
pb_status shortage_for(const char *need, pb_status status, pb_error *error);

// The same, with what a solver keeps and how a scene makes that less.
pb_status shortage_in(const solver_slot *slot, pb_status status, pb_error *error);

// Adds the limit. That reads files, so it is for a failure that will reach the caller.
pb_status shortage_with_limit(pb_status status, pb_error *error);

// TRY, for a call of the solver in a slot.
#define TRY_SOLVER(slot, call, error)                                               \
    do {                                                                            \
        const pb_status solver_status = (call);                                     \
        if (solver_status != PB_OK) return shortage_in(slot, solver_status, error); \
    } while (0)

#endif
