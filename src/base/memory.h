// How much memory this process may use.
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stddef.h>

#include "src/base/error.h"

typedef struct {
    double bytes;
    const char *limit; // what sets them, for messages, as in "the machine has"
} memory_room;

// The least of the machine's memory, the limits of the process's control groups, and what is left
// under its limits on address space and data.
memory_room memory_available(void);

// [bytes] for the tapes of a job, whose user sets no budget: 2 GiB, or half of what is available.
size_t memory_for_tapes(void);

// Whether the process can fill so many more bytes and not be killed for it. `held` are some that it
// has been given, and may not have filled yet.
bool memory_can_grow(double held, double bytes);

// Fails for a lack of memory, with a message that names the subject and the limit.
pb_status memory_refusal(const char *subject, pb_error *error);

#endif
