#include "src/jobs/team.h"

// Goes before every gather, so that a rank that failed leaves none waiting.
struct team_header {
    uint64_t total; // [bytes] that this rank is about to gather, or CLOSING
    int32_t status;
    int32_t wants_stop;
};

#define CLOSING UINT64_MAX

pb_status team_open(team *group, const pb_team *given, arena *memory, pb_error *error)
{
    *group = (team){.given = {.count = 1}};
    if (!given) return PB_OK;
    pb_team *own = &group->given;
    TRY(options_read(own, sizeof *own, given, error));
    if (own->count < 1 || own->rank < 0 || own->rank >= own->count ||
        (own->count > 1 && !own->gather))
        return error_set(error, PB_ERROR_ARGUMENT,
                         "a team needs a rank from 0 to below its count, and a `gather`");
    group->bytes = ARENA_ARRAY(memory, size_t, own->count);
    group->headers = ARENA_ZEROED(memory, struct team_header, own->count);
    return memory->failed ? error_no_memory(error) : PB_OK;
}

static pb_status exchange(team *group, void *data, pb_error *error)
{
    if (group->given.gather(group->given.context, data, group->bytes)) return PB_OK;
    group->has_failed = true;
    return error_set(error, PB_ERROR_ORDER, "rank %d could not reach the others",
                     group->given.rank);
}

static pb_status spread_failure(team *group, int rank, pb_error *error)
{
    pb_error failure = {0};
    if (rank == group->given.rank && error) failure = *error;
    failure.status = group->headers[rank].status;
    for (int r = 0; r < group->given.count; r++) group->bytes[r] = r == rank ? sizeof failure : 0;
    TRY(exchange(group, &failure, error));
    group->has_failed = true;
    if (error) *error = failure;
    return failure.status;
}

// The lowest rank has the lowest items, so its failure is the one that a lone process would meet.
static pb_status agree(team *group, struct team_header own, pb_error *error)
{
    const int count = group->given.count;
    group->headers[group->given.rank] = own;
    for (int r = 0; r < count; r++) group->bytes[r] = sizeof own;
    TRY(exchange(group, group->headers, error));
    for (int r = 0; r < count; r++)
        if (group->headers[r].status != PB_OK) return spread_failure(group, r, error);
    for (int r = 0; r < count; r++) {
        group->is_stopped |= group->headers[r].wants_stop != 0;
        if (group->headers[r].total == group->headers[0].total) continue;
        group->has_failed = true;
        return error_set(error, PB_ERROR_ORDER,
                         "ranks 0 and %d are out of step: all need the same arguments, files and "
                         "build, on the same kind of processor",
                         r);
    }
    return PB_OK;
}

pb_status team_close(team *group, pb_status own, pb_error *error)
{
    if (group->given.count == 1 || group->has_failed) return own;
    return agree(group, (struct team_header){CLOSING, own, false}, error);
}

pb_status team_check_same(team *group, uint64_t own, const char *what, pb_error *error)
{
    if (group->given.count == 1) return PB_OK;
    TRY(agree(group, (struct team_header){0, PB_OK, false}, error));
    group->headers[group->given.rank].total = own;
    TRY(exchange(group, group->headers, error));
    for (int r = 1; r < group->given.count; r++) {
        if (group->headers[r].total == group->headers[0].total) continue;
        group->has_failed = true;
        return error_set(error, PB_ERROR_ARGUMENT, "ranks 0 and %d share one job, but differ in %s",
                         r, what);
    }
    return PB_OK;
}

static size_t first_item(const team *group, size_t count, int rank)
{
    const size_t ranks = (size_t)group->given.count;
    return (count * (size_t)rank + ranks - 1) / ranks;
}

team_share team_share_of(const team *group, size_t count)
{
    return (team_share){first_item(group, count, group->given.rank),
                        first_item(group, count, group->given.rank + 1)};
}

pb_status team_gather(team *group, double *items, size_t count, size_t width, const size_t *offsets,
                      bool wants_stop, pb_error *error)
{
    if (group->given.count == 1) {
        group->is_stopped |= wants_stop;
        return PB_OK;
    }
    const size_t total = sizeof *items * (offsets ? offsets[count] - offsets[0] : count * width);
    TRY(agree(group, (struct team_header){total, PB_OK, wants_stop}, error));
    if (total == 0) return PB_OK;
    for (int r = 0; r < group->given.count; r++) {
        const size_t first = first_item(group, count, r), end = first_item(group, count, r + 1);
        group->bytes[r] =
            sizeof *items * (offsets ? offsets[end] - offsets[first] : (end - first) * width);
    }
    return exchange(group, items + (offsets ? offsets[0] : 0), error);
}
