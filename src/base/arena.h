// Bump allocation from chunks that never move and are kept for reuse. A zeroed arena is empty.
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include "src/base/error.h"

// Under AddressSanitizer all that is not handed out is poisoned, with a gap after each array.
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
enum { ARENA_GAP = 32 };
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
enum { ARENA_GAP = 0 };
#endif

enum { ARENA_ALIGNMENT = 32 };

typedef struct arena_chunk arena_chunk;
typedef struct arena_hook arena_hook;

typedef struct {
    char *next, *end; // the free part of the current chunk
    arena_chunk *first, *current;
    size_t passed;      // [bytes] in the chunks before the current one
    size_t skipped;     // [bytes] of those, left unused at their ends
    size_t reserved;    // [bytes] in all chunks
    size_t chunk_limit; // [bytes] chunks double up to this; 0 is 1 MiB
    size_t cap;         // [bytes] no chunk is added that would take `reserved` past this; 0 is none
    bool is_sparse;     // little of what it hands out is written, so it may outgrow the memory
    bool is_full;       // the cap refused an allocation since the last rewind
    bool failed;        // an allocation gave NULL since the last rewind: check once after several
    arena_hook *hooks;
} arena;

typedef struct {
    char *next;
    arena_chunk *current;
    size_t passed, skipped;
} arena_mark;

void *arena_take_from_next_chunk(arena *memory, size_t bytes);

static inline size_t arena_footprint(size_t bytes)
{
    return (bytes + ARENA_GAP + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
}

// Uninitialised and aligned for the wide type. NULL only when the system has no more memory, or
// at the cap.
static inline void *arena_take(arena *memory, size_t bytes)
{
    const size_t footprint = arena_footprint(bytes);
    if (!memory->next || footprint > (size_t)(memory->end - memory->next))
        return arena_take_from_next_chunk(memory, bytes);
    void *taken = memory->next;
    memory->next += footprint;
    ASAN_UNPOISON_MEMORY_REGION(taken, bytes);
    return taken;
}

static inline void *arena_take_zeroed(arena *memory, size_t bytes)
{
    void *taken = arena_take(memory, bytes);
    return taken ? memset(taken, 0, bytes) : NULL;
}

static inline void *arena_copy(arena *memory, const void *source, size_t bytes)
{
    void *taken = arena_take(memory, bytes);
    return taken && bytes ? memcpy(taken, source, bytes) : taken;
}

#define ARENA_ARRAY(memory, type, count) \
    ((type *)arena_take(memory, sizeof(type) * (size_t)(count)))
#define ARENA_ZEROED(memory, type, count) \
    ((type *)arena_take_zeroed(memory, sizeof(type) * (size_t)(count)))

// Zeroed memory on cache lines of its own, for an object that one thread writes at every step while
// other threads write theirs. Give it back with free(). NULL if there is none.
void *allocate_apart(size_t bytes);

char *arena_format(arena *memory, const char *format, ...) PRINTF_LIKE(2);

// Makes room for one more item in a list of `count` items that only this call has allocated,
// and returns the list, which moves whenever `count` is zero or a power of two from 16 on.
void *arena_extend(arena *memory, void *items, size_t count, size_t item_size);

static inline arena_mark arena_position(const arena *memory)
{
    return (arena_mark){memory->next, memory->current, memory->passed, memory->skipped};
}

// Gives back all that was taken since the mark, or all of it.
void arena_rewind(arena *memory, arena_mark mark);
void arena_clear(arena *memory);

// [bytes] handed out since the arena was cleared, without the unused ends of chunks.
size_t arena_taken(const arena *memory);

// [bytes] up to the next free byte, with the unused ends of earlier chunks.
size_t arena_used(const arena *memory);

// Returns the chunks after the current one to the system until at most `bytes` are reserved.
void arena_trim(arena *memory, size_t bytes);
void arena_free(arena *memory);

// Has arena_free call `release` first, the latest hook before the others: for an object in the
// arena that owns a dependency's memory. Never rewind past it. False if there is no memory.
bool arena_on_free(arena *memory, void (*release)(void *object), void *object);

#endif
