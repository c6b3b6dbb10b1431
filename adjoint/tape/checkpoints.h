// Whole states at chosen substeps, in rising order.
#ifndef ADJOINT_TAPE_CHECKPOINTS_H
#define ADJOINT_TAPE_CHECKPOINTS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    long position; // in substeps
    long window;   // how many frames from here to the next checkpoint fit in memory at once
    double state[];
} checkpoint;

typedef struct {
    char *bytes;
    size_t state_length;
    long count, capacity;
} checkpoint_store;

static inline size_t checkpoint_size(const checkpoint_store *store)
{
    return sizeof(checkpoint) + sizeof(double) * store->state_length;
}

static inline size_t checkpoints_reserved(const checkpoint_store *store)
{
    return checkpoint_size(store) * (size_t)store->capacity;
}

static inline checkpoint *checkpoint_at(const checkpoint_store *store, long index)
{
    return (checkpoint *)(void *)(store->bytes + checkpoint_size(store) * (size_t)index);
}

static inline checkpoint *checkpoints_last(const checkpoint_store *store)
{
    return checkpoint_at(store, store->count - 1);
}

// The store grows by doubling, but not beyond `most`. Returns false if there is no memory.
bool checkpoints_push(checkpoint_store *store, long position, long window, const double *state,
                      long most);

// The index of the last checkpoint at or before a position.
long checkpoints_find(const checkpoint_store *store, long position);

// Drops every second one, keeping the first.
void checkpoints_thin(checkpoint_store *store);

// Gives memory back, by thinning if all of it is in use. Returns false if there is no memory.
bool checkpoints_shrink(checkpoint_store *store);

void checkpoints_free(checkpoint_store *store);

#endif
