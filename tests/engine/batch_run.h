// A batch of the rain scene, in which each environment has its own controls and masses.
#ifndef TESTS_ENGINE_BATCH_RUN_H
#define TESTS_ENGINE_BATCH_RUN_H

#include "tests/engine/run.h"

enum { MOST_ENVS = 5, BATCH_STEPS = 20, BATCH_BODIES = 7 };

typedef struct {
    double xpos[MOST_ENVS][BATCH_STEPS + 1][BATCH_BODIES * 3];
    double ctrl_bar[MOST_ENVS][BATCH_STEPS * 2], mass_bar[MOST_ENVS][BATCH_BODIES];
    double gravity_bar[3]; // shared
} batch_results;

typedef struct {
    int first, envs, threads; // `first` is which of the MOST_ENVS environments the batch starts at
    const pb_tape_options *tape;
} batch_plan;

// Fills the environments' own places in `results`. With a tape, it goes back too.
pb_status batch_run_both_ways(const pb_model *model, pb_batch *batch, batch_plan plan,
                              batch_results *results, pb_error *error);

#endif
