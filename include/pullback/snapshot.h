// A snapshot is a whole simulation in a file: its state with all hidden parts, its inputs and its
// parameters. On one build and machine, a simulation that loads it goes on with the same bits.
#ifndef PULLBACK_SNAPSHOT_H
#define PULLBACK_SNAPSHOT_H

#include "pullback/sim.h"

PB_BEGIN

typedef struct {
    size_t size;
    bool lenient; // the scene's files and options may have changed, as long as its fields have not
} pb_snapshot_options;

// A failure or a crash leaves no half file, and an earlier file as it was.
PB_API pb_status pb_snapshot_save(const pb_sim *sim, const char *path, pb_error *error);

// Refuses a file that is cut short, altered, from a newer version or of another model.
PB_API pb_status pb_snapshot_load(pb_sim *sim, const char *path, const pb_snapshot_options *options,
                                  pb_error *error);

PB_END

#endif
