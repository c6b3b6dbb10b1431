// Listeners are called before a simulation's steps, or told of its changes. Recorders write its
// fields to a file as it goes. A backward pass reaches neither, however much it recomputes.
//
// Either may outlive its simulation, and then hears no more. Free a recorder before its model.
#ifndef PULLBACK_LISTENER_H
#define PULLBACK_LISTENER_H

#include "pullback/sim.h"

PB_BEGIN

typedef struct pb_listener pb_listener;

// Bits.
typedef enum {
    PB_CHANGE_GEOMETRY = 1, // poses, positions and shapes
    PB_CHANGE_VELOCITY = 2,
    PB_CHANGE_PARAMETERS = 4
} pb_change;

typedef struct {
    size_t size;

    // Called at the start of pb_step, in the order of listening. It may read and set the
    // simulation. If it fails, the step is not taken. One that `only_reads` comes after the others.
    pb_status (*before_step)(void *context, pb_sim *sim, pb_error *error);
    bool only_reads;

    // The changes to hear of, and their links, which are names of rigid bodies or other entities.
    // A body changes with its ancestors. No links stands for the whole scene.
    unsigned changes;
    const char *const *links;
    size_t link_count;

    // Called once after each call that made such changes. It may read the simulation. Without it
    // the changes gather until they are cleared.
    void (*on_change)(void *context, pb_sim *sim, unsigned changes);

    void *context;
} pb_listener_options;

PB_API pb_listener *pb_listener_new(pb_sim *sim, const pb_listener_options *options,
                                    pb_error *error);

// A callback may free any listener, its own too.
PB_API void pb_listener_free(pb_listener *listener);

PB_API unsigned pb_listener_changes(const pb_listener *listener);
PB_API void pb_listener_clear(pb_listener *listener);

typedef struct pb_recorder pb_recorder;

typedef struct {
    size_t size;
    const pb_field *observe; // a .pvd series also holds the whole scene
    size_t observe_count;
    double rate; // [Hz] 0 is every step
} pb_recorder_options;

// The path ends in .csv, .npz or .pvd. A row is taken at the start of the first step in each
// period, with that step's inputs, and goes to the disk at once. If that fails, so do the steps
// from then on.
PB_API pb_recorder *pb_recorder_new(pb_sim *sim, const char *path,
                                    const pb_recorder_options *options, pb_error *error);

PB_API long pb_recorder_row_count(const pb_recorder *recorder);

// Stops, and puts the file in its place. Until then an earlier file of that name is as it was, and
// freeing the recorder leaves nothing of this one.
PB_API pb_status pb_recorder_close(pb_recorder *recorder, pb_error *error);
PB_API void pb_recorder_free(pb_recorder *recorder);

PB_END

#endif
