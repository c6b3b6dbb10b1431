// `pullback` does not link MPI, whose loading would slow every start. Under a launcher it hands
// over to `pullback-mpi`, the same command with MPI, which lies beside it.
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "src/io/path.h"
#include "tools/cli/ranks.h"

pb_status world_open(char **words, pb_team *world, pb_error *error)
{
    (void)world;
    char own[PATH_MAX];
    arena memory = {0};
    const char *other =
        realpath("/proc/self/exe", own) ? path_beside(&memory, own, "pullback-mpi") : NULL;
    if (other) (void)execv(other, words);
    const int failure = errno;
    arena_free(&memory);
    if (failure != ENOENT)
        return error_set(error, PB_ERROR_FILE, "pullback-mpi cannot be run: %s", strerror(failure));
    return error_set(error, PB_ERROR_UNSUPPORTED,
                     "this pullback was built without MPI, so its %d ranks cannot share the job: "
                     "install libopenmpi-dev and build it again, or run it without mpirun",
                     launch_find().count);
}

void world_close(void)
{
}
