#include "adjoint/tape/checkpoints.h"

#include <stdlib.h>
#include <string.h>

static bool resize(checkpoint_store *store, long capacity)
{
    char *moved = realloc(store->bytes, checkpoint_size(store) * (size_t)capacity);
    if (!moved) return false;
    store->bytes = moved;
    store->capacity = capacity;
    return true;
}

bool checkpoints_push(checkpoint_store *store, long position, long window, const double *state,
                      long most)
{
    if (store->count == store->capacity) {
        long capacity = 2 * store->capacity < most ? 2 * store->capacity : most;
        if (capacity <= store->count) capacity = store->count + 1;
        if (!resize(store, capacity)) return false;
    }
    checkpoint *made = checkpoint_at(store, store->count++);
    made->position = position;
    made->window = window;
    memcpy(made->state, state, sizeof *state * store->state_length);
    return true;
}

long checkpoints_find(const checkpoint_store *store, long position)
{
    long low = 0, high = store->count - 1;
    while (low < high) {
        const long middle = (low + high + 1) / 2;
        if (checkpoint_at(store, middle)->position <= position)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

void checkpoints_thin(checkpoint_store *store)
{
    for (long i = 0; i < store->count; i++) {
        checkpoint *kept = checkpoint_at(store, i / 2);
        const checkpoint *own = checkpoint_at(store, i);
        if (i % 2 == 0)
            memmove(kept, own, checkpoint_size(store));
        else if (own->window < kept->window)
            kept->window = own->window;
    }
    store->count = (store->count + 1) / 2;
}

bool checkpoints_shrink(checkpoint_store *store)
{
    if (store->count == store->capacity) checkpoints_thin(store);
    return resize(store, store->count);
}

void checkpoints_free(checkpoint_store *store)
{
    free(store->bytes);
    *store = (checkpoint_store){.state_length = store->state_length};
}
