// A snapshot is a container whose items go by name, so that it does not depend on where a version
// keeps its numbers.
#ifndef IO_SNAPSHOT_FORMAT_H
#define IO_SNAPSHOT_FORMAT_H

#include "src/engine/model.h"
#include "src/io/container.h"

#define SNAPSHOT_FORMAT ((container_format){"pullsnap", 1, "snapshot"})

enum {
    SNAPSHOT_MODEL = 1,  // its name, with no value
    SNAPSHOT_FILE = 2,   // a file that loading read: its name, and its checksum as one number
    SNAPSHOT_OPTION = 3, // an override or a switch of loading, and its text
    SNAPSHOT_CLOCK = 4,  // the time [s] as a double, and the count of steps
    SNAPSHOT_FIELD = 5,  // a state, input or parameter, as doubles
    SNAPSHOT_HIDDEN = 6  // a solver's name, and the doubles of its state that are in no field
};

typedef struct {
    const char *name;
    uint64_t checksum; // CRC-32 without carriage returns, which some checkouts add
} scene_file;

// What tells one model from another.
typedef struct {
    scene_file *files;
    pb_override *options; // the last of each name
    size_t file_count, option_count;
} model_identity;

// Check the arena afterwards.
model_identity model_identity_of(const pb_model *model, arena *memory);

typedef struct {
    size_t first, length;
} state_run;

// The next run of a solver's hidden state, from the end of `run` on. Start with a zeroed one. False
// after the last.
bool next_hidden_run(const solver_slot *slot, state_run *run);
size_t hidden_length(const solver_slot *slot);

#endif
