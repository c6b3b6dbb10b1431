// Statuses and errors, shared by every call.
//
// A call that can fail takes a pb_error, which may be NULL, and returns a status or a null
// handle. A failed call leaves its objects as they were. Option structs start with their own
// size, so that they can grow: write `pb_tape_options options = {.size = sizeof options};`.
// Zero is the default of every other member, and a null pointer stands for all the defaults.
#ifndef PULLBACK_COMMON_H
#define PULLBACK_COMMON_H

#include <stdbool.h>
#include <stddef.h>

#define PB_API __attribute__((visibility("default")))

#ifdef __cplusplus
#define PB_BEGIN extern "C" {
#define PB_END }
#else
#define PB_BEGIN
#define PB_END
#endif

PB_BEGIN

typedef enum {
    PB_OK = 0,
    PB_ERROR_ARGUMENT = 1,    // a wrong name, length or value
    PB_ERROR_FILE = 2,        // a file cannot be read or written
    PB_ERROR_SCENE = 3,       // a scene is malformed or physically impossible
    PB_ERROR_UNSUPPORTED = 4, // a scene needs physics that is not implemented
    PB_ERROR_DIVERGED = 5,    // a step gave no finite state
    PB_ERROR_GRADIENT = 6,    // a gradient overflowed, or was not recorded
    PB_ERROR_ORDER = 7,       // the call does not fit what the object did before
    PB_ERROR_MEMORY = 8,      // the system has no more memory
    PB_ERROR_INTERRUPTED = 9  // the caller's `interrupted` function asked to stop
} pb_status;

typedef struct {
    pb_status status;
    char message[1020]; // names the file and line, or the entity and step
} pb_error;

// The library's version, as "major.minor.patch".
PB_API const char *pb_version(void);

PB_END

#endif
