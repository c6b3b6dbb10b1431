// The only code that calls MPI. A failure inside MPI ends all ranks, as it does by default.
#include <mpi.h>
#include <stdlib.h>
#include <time.h>

#include "src/jobs/clock.h"
#include "tools/cli/ranks.h"

#define SPIN_TIME 1e-3     // [s]
enum { WINDOW = 1 << 30 }; // [bytes] in one call, whose counts are ints

static int rank_count;
static int *counts, *offsets;

// A blocking call would spin, on a core that a rank with more work may need.
static void wait_for(MPI_Request *request)
{
    const struct timespec nap = {.tv_nsec = 50000};
    const double spin_until = clock_seconds() + SPIN_TIME;
    for (int is_done = 0;
         MPI_Test(request, &is_done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !is_done;)
        if (clock_seconds() > spin_until) (void)nanosleep(&nap, NULL);
}

// A place in all the data, as a place in the window that begins at `start`.
static int within(size_t place, size_t start)
{
    return place < start ? 0 : place - start < WINDOW ? (int)(place - start) : WINDOW;
}

static bool gather(void *unused, void *data, const size_t *bytes)
{
    (void)unused;
    size_t start = 0, total;
    do {
        total = 0;
        for (int r = 0; r < rank_count; r++) {
            offsets[r] = within(total, start);
            total += bytes[r];
            counts[r] = within(total, start) - offsets[r];
        }
        MPI_Request request;
        (void)MPI_Iallgatherv(MPI_IN_PLACE, 0, MPI_BYTE, (char *)data + start, counts, offsets,
                              MPI_BYTE, MPI_COMM_WORLD, &request);
        wait_for(&request);
        start += WINDOW;
    } while (start < total);
    return true;
}

pb_status world_open(char **words, pb_team *world, pb_error *error)
{
    (void)words;
    int level, rank;
    (void)MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &level);
    (void)MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    (void)MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
    if (rank_count != launch_find().count)
        return error_set(error, PB_ERROR_UNSUPPORTED,
                         "%d ranks were started, but MPI sees %d: use the mpirun of the MPI that "
                         "pullback was built with",
                         launch_find().count, rank_count);
    counts = calloc(2 * (size_t)rank_count, sizeof *counts);
    if (!counts) return error_no_memory(error);
    offsets = counts + rank_count;
    *world = (pb_team){sizeof *world, rank, rank_count, gather, NULL};
    return PB_OK;
}

void world_close(void)
{
    free(counts);
    (void)MPI_Finalize();
}
