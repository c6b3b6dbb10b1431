// Sharing a job's items among processes. Every rank runs the same code on what all have gathered,
// and sums are taken over the items in their order, so the count of ranks changes no bit.
#ifndef JOBS_TEAM_H
#define JOBS_TEAM_H

#include <stdint.h>

#include "pullback/job.h"
#include "src/base/arena.h"

typedef struct {
    pb_team given; // one rank, with no `gather`, where the job was given none
    size_t *bytes; // by rank
    struct team_header *headers;
    bool has_failed; // all ranks know of a failure, so none will gather again
    bool is_stopped; // some rank asked to stop
} team;

// `given` may be NULL. After a success, end with team_close.
pb_status team_open(team *group, const pb_team *given, arena *memory, pb_error *error);

// Gives the job's status: `own`, unless a rank failed. A rank that fails between two gathers comes
// straight here, and the others' next gather, or their own closing, fails with its message.
pb_status team_close(team *group, pb_status own, pb_error *error);

// Fails on all ranks unless all give the same number, such as a checksum of `what`.
pb_status team_check_same(team *group, uint64_t own, const char *what, pb_error *error);

// The items from `first` up to `end` are this rank's.
typedef struct {
    size_t first, end;
} team_share;

team_share team_share_of(const team *group, size_t count);

// Gives all ranks every item. Item i is `width` doubles, or from offsets[i] to offsets[i + 1] if
// `offsets` is not NULL. `wants_stop` from any rank sets `is_stopped` on all.
pb_status team_gather(team *group, double *items, size_t count, size_t width, const size_t *offsets,
                      bool wants_stop, pb_error *error);

#endif
