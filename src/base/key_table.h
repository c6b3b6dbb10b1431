// Numbers distinct keys in the order of their first coming: a hash table with open addressing.
#ifndef BASE_KEY_TABLE_H
#define BASE_KEY_TABLE_H

#include <stdint.h>

#include "src/base/arena.h"

typedef struct {
    uint64_t *keys; // by number
    int *slots;     // a key's number, or -1
    int count, shift;
} key_table;

// The slots that `most` keys need: a power of two, at least twice as many.
static inline size_t key_table_size(size_t most)
{
    size_t size = 16;
    while (size < 2 * most) size *= 2;
    return size;
}

// `keys` has room for `most`, and `slots` for key_table_size(most).
static inline key_table key_table_on(uint64_t *keys, int *slots, size_t most)
{
    const size_t size = key_table_size(most);
    memset(slots, 0xff, sizeof *slots * size);
    return (key_table){keys, slots, 0, 64 - __builtin_ctzll(size)};
}

// Its `slots` are NULL if there is no memory.
static inline key_table key_table_new(size_t most, arena *memory)
{
    uint64_t *keys = ARENA_ARRAY(memory, uint64_t, most);
    int *slots = ARENA_ARRAY(memory, int, key_table_size(most));
    return keys && slots ? key_table_on(keys, slots, most) : (key_table){0};
}

// The slot that has the key's number, or else the free one that would.
static inline int *key_table_slot(const key_table *table, uint64_t key)
{
    size_t at = key * 0x9e3779b97f4a7c15 >> table->shift;
    while (table->slots[at] >= 0 && table->keys[table->slots[at]] != key)
        at = (at + 1) & (UINT64_MAX >> table->shift);
    return &table->slots[at];
}

// The key's number. That of a new key is the count before the call.
static inline int key_table_enter(key_table *table, uint64_t key)
{
    int *slot = key_table_slot(table, key);
    if (*slot < 0) table->keys[ *slot = table->count++] = key;
    return *slot;
}

#endif
