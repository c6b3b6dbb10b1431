// What the backward pass of a batch needs of a tape, beyond the public calls.
#ifndef ADJOINT_TAPE_TAPE_H
#define ADJOINT_TAPE_TAPE_H

#include "pullback/tape.h"

// Fails if the tape was told that this field's gradient is not wanted.
pb_status tape_check_wanted(const pb_tape *tape, pb_field field, pb_error *error);

#endif
