// The command as one of several processes, under mpirun or another launcher.
#ifndef CLI_RANKS_H
#define CLI_RANKS_H

#include "pullback/job.h"
#include "src/base/error.h"

// Setting this to 0 makes each process a command of its own.
#define MPI_SWITCH "PULLBACK_MPI"

typedef struct {
    int rank, count;
} launch;

// What the launcher says in the environment; rank 0 of 1 where there is none.
launch launch_find(void);

// How a command ended.
typedef struct {
    int exit_status;
    pb_error error;
} outcome;

// Gives the job's team, once all ranks are known to have the same words. `words` ends with NULL.
// Call ranks_conclude and ranks_close whether or not this fails.
pb_status ranks_open(char **words, const pb_team **team, pb_error *error);

// Waits for all ranks, and gives each the first failure. A rank that comes here early ends the
// others' job at their next exchange. With no team the outcome stays.
void ranks_conclude(outcome *own);
void ranks_close(void);

// ---- world_mpi.c in the command `pullback-mpi`, and world_alone.c in `pullback`

pb_status world_open(char **words, pb_team *world, pb_error *error);
void world_close(void);

#endif
