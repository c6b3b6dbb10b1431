#include "tools/cli/ranks.h"

#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <zlib.h>

#include "src/base/arena.h"

static struct {
    pb_team world; // as MPI gives it; it has no `gather` until it is open
    pb_team team;  // the same for the job, but for a rank that leaves early
    arena memory;
    size_t *sizes;
    uint32_t *notes;
    outcome *outcomes;
    bool is_ending; // all ranks know that one has left
} ranks;

static int number_in(const char *variable)
{
    const char *text = getenv(variable);
    char *end = NULL;
    const long number = text ? strtol(text, &end, 10) : -1;
    return number >= 0 && number <= INT_MAX && end != text ? (int)number : -1;
}

launch launch_find(void)
{
    // Open MPI's mpirun; MPICH's, and srun with PMI; srun with PMIx.
    static const char *const variables[][2] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                               {"PMI_RANK", "PMI_SIZE"},
                                               {"PMIX_RANK", "SLURM_STEP_NUM_TASKS"}};
    for (size_t i = 0; i < sizeof variables / sizeof *variables && number_in(MPI_SWITCH); i++) {
        const launch found = {number_in(variables[i][0]), number_in(variables[i][1])};
        if (found.rank >= 0 && found.rank < found.count) return found;
    }
    return (launch){0, 1};
}

// Each rank's item of an array goes to all.
static bool share(void *items, size_t size)
{
    for (int r = 0; r < ranks.world.count; r++) ranks.sizes[r] = size;
    return ranks.world.gather(ranks.world.context, items, ranks.sizes);
}

// Every exchange starts with this one, which a rank that leaves makes too.
static bool all_stay(bool stays)
{
    if (ranks.is_ending) return false;
    ranks.notes[ranks.world.rank] = stays;
    ranks.is_ending = !share(ranks.notes, sizeof *ranks.notes);
    for (int r = 0; r < ranks.world.count; r++) ranks.is_ending |= !ranks.notes[r];
    return !ranks.is_ending;
}

static bool gather(void *unused, void *data, const size_t *bytes)
{
    (void)unused;
    return all_stay(true) && ranks.world.gather(ranks.world.context, data, bytes);
}

static pb_status compare_words(char **words, pb_error *error)
{
    uLong checksum = 0;
    while (*++words) checksum = crc32_z(checksum, (const Bytef *)*words, strlen(*words) + 1);
    ranks.notes[ranks.world.rank] = (uint32_t)checksum;
    (void)share(ranks.notes, sizeof *ranks.notes);
    for (int r = 1; r < ranks.world.count; r++)
        if (ranks.notes[r] != ranks.notes[0])
            return error_set(
                error, PB_ERROR_ARGUMENT,
                "ranks 0 and %d share one job, but differ in their arguments (with " MPI_SWITCH
                "=0 each rank runs a job of its own)",
                r);
    return PB_OK;
}

pb_status ranks_open(char **words, const pb_team **team, pb_error *error)
{
    TRY(world_open(words, &ranks.world, error));
    ranks.sizes = ARENA_ARRAY(&ranks.memory, size_t, ranks.world.count);
    ranks.notes = ARENA_ARRAY(&ranks.memory, uint32_t, ranks.world.count);
    ranks.outcomes = ARENA_ARRAY(&ranks.memory, outcome, ranks.world.count);
    if (ranks.memory.failed) return error_no_memory(error);
    ranks.team = ranks.world;
    ranks.team.gather = gather;
    *team = &ranks.team;
    return compare_words(words, error);
}

void ranks_conclude(outcome *own)
{
    if (!ranks.team.gather) return;
    const bool was_cut_short = ranks.is_ending;
    (void)all_stay(false);
    // A rank that another has cut short has no news, unless that other has none either.
    ranks.outcomes[ranks.world.rank] = *own;
    ranks.notes[ranks.world.rank] = !own->exit_status ? 0 : was_cut_short ? 1 : 2;
    (void)share(ranks.outcomes, sizeof *own);
    (void)share(ranks.notes, sizeof *ranks.notes);
    int first = 0;
    for (int r = 1; r < ranks.world.count; r++)
        if (ranks.notes[r] > ranks.notes[first]) first = r;
    *own = ranks.outcomes[first];
    if (first > 0) error_prefix(&own->error, "rank %d: ", first);
}

// With no team the others may be waiting, and only an abrupt end makes the launcher end them.
void ranks_close(void)
{
    if (ranks.team.gather) world_close();
    arena_free(&ranks.memory);
}
