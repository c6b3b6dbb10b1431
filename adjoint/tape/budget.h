// How a record spends its memory. Frames differ in size, so all of it goes by the largest so far.
#ifndef ADJOINT_TAPE_BUDGET_H
#define ADJOINT_TAPE_BUDGET_H

#include "adjoint/tape/record.h"

// [bytes] the largest chunk of the frames' arena.
size_t budget_chunk(const run_record *record);

// Fails if the budget cannot hold one frame and one checkpoint.
pb_status budget_check(const run_record *record, pb_error *error);

// Whether one more frame fits in the window.
bool budget_has_room(const run_record *record);

// False if the horizon already shows that the frames will not all fit.
bool budget_may_keep_all(const run_record *record);

// The frames in a window, and the checkpoints beside it; at least one of each.
long budget_window(const run_record *record);
long budget_checkpoints(const run_record *record);

// The checkpoints that recording may use. Where windows lie between them, going back needs some.
long budget_forward_checkpoints(const run_record *record);

// The substeps from the last checkpoint to the next.
long budget_segment(const run_record *record);

static inline bool budget_knows_horizon(const run_record *record)
{
    return record->length < record->horizon;
}

#endif
