// How much memory this process may use.
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

typedef struct {
    double bytes;
    const char *limit; // what sets them, for messages, as in "the machine has"
} memory_room;

// The least of the machine's memory, the limits of the process's control groups, and what is left
// under its limits on address space and data.
memory_room memory_available(void);

#endif
