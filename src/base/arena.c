#include "src/base/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "src/base/memory.h"

enum { FIRST_CHUNK = 16 << 10, DEFAULT_CHUNK_LIMIT = 1 << 20 };

struct arena_chunk {
    arena_chunk *next;
    size_t capacity;
    _Alignas(ARENA_ALIGNMENT) char bytes[];
};

// Processors fetch lines in pairs.
enum { CACHE_LINE_PAIR = 128 };

static void *allocate_lines(size_t bytes)
{
    return aligned_alloc(CACHE_LINE_PAIR,
                         (bytes + CACHE_LINE_PAIR - 1) & ~(size_t)(CACHE_LINE_PAIR - 1));
}

void *allocate_apart(size_t bytes)
{
    void *made = allocate_lines(bytes);
    return made ? memset(made, 0, bytes) : NULL;
}

// A large state or tape otherwise spends much of its time on page faults and page tables. This is
// advice, which the system is free to refuse.
static void prefer_huge_pages(char *start, size_t bytes)
{
    const size_t huge = 2 << 20, skipped = -(uintptr_t)start & (huge - 1);
    if (bytes >= skipped + huge)
        (void)madvise(start + skipped, (bytes - skipped) & ~(huge - 1), MADV_HUGEPAGE);
}

// The system promises more memory than it has, and kills the process that comes to use it. Asking
// takes time, so that is done once in each 128 MiB.
static bool would_overcommit(const arena *memory, size_t capacity)
{
    const size_t stride = 128 << 20;
    return !memory->is_sparse && memory->reserved % stride + capacity >= stride &&
           !memory_can_grow((double)memory->reserved, (double)capacity);
}

static arena_chunk *chunk_new(arena *memory, size_t footprint)
{
    const size_t limit = memory->chunk_limit ? memory->chunk_limit : DEFAULT_CHUNK_LIMIT;
    size_t capacity = memory->reserved > FIRST_CHUNK ? memory->reserved : FIRST_CHUNK;
    if (capacity > limit) capacity = limit;
    if (capacity < footprint) capacity = footprint;
    capacity = (capacity + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
    if (memory->cap && memory->reserved + capacity > memory->cap) {
        arena_trim(memory, memory->cap > capacity ? memory->cap - capacity : 0);
        if (memory->reserved + capacity > memory->cap) {
            memory->is_full = true;
            return NULL;
        }
    }
    if (would_overcommit(memory, capacity)) return NULL;
    arena_chunk *chunk = allocate_lines(sizeof *chunk + capacity);
    if (!chunk) return NULL;
    prefer_huge_pages(chunk->bytes, capacity);
    chunk->capacity = capacity;
    ASAN_POISON_MEMORY_REGION(chunk->bytes, capacity);
    return chunk;
}

static void chunk_drop(arena *memory, arena_chunk **link)
{
    arena_chunk *chunk = *link;
    *link = chunk->next;
    memory->reserved -= chunk->capacity;
    free(chunk);
}

void *arena_take_from_next_chunk(arena *memory, size_t bytes)
{
    const size_t footprint = arena_footprint(bytes);
    arena_chunk **link = memory->current ? &memory->current->next : &memory->first;
    if (!*link || (*link)->capacity < footprint) {
        arena_chunk *chunk = bytes < SIZE_MAX / 2 ? chunk_new(memory, footprint) : NULL;
        if (!chunk) {
            memory->failed = true;
            return NULL;
        }
        if (*link) chunk_drop(memory, link); // too small: the new chunk takes its place
        chunk->next = *link;
        *link = chunk;
        memory->reserved += chunk->capacity;
    }
    if (memory->current) {
        memory->passed += memory->current->capacity;
        memory->skipped += (size_t)(memory->end - memory->next);
    }
    arena_chunk *chunk = memory->current = *link;
    memory->next = chunk->bytes + footprint;
    memory->end = chunk->bytes + chunk->capacity;
    ASAN_UNPOISON_MEMORY_REGION(chunk->bytes, bytes);
    return chunk->bytes;
}

static void poison_from(const arena *memory, arena_mark mark)
{
    if (ARENA_GAP == 0 || !memory->current) return;
    for (arena_chunk *chunk = mark.current ? mark.current : memory->first;; chunk = chunk->next) {
        char *from = chunk == mark.current ? mark.next : chunk->bytes;
        ASAN_POISON_MEMORY_REGION(from, (size_t)(chunk->bytes + chunk->capacity - from));
        if (chunk == memory->current) return;
    }
}

void arena_rewind(arena *memory, arena_mark mark)
{
    poison_from(memory, mark);
    memory->current = mark.current;
    memory->passed = mark.passed;
    memory->skipped = mark.skipped;
    memory->next = mark.next;
    memory->end = mark.current ? mark.current->bytes + mark.current->capacity : NULL;
    memory->failed = memory->is_full = false;
}

void arena_clear(arena *memory)
{
    arena_rewind(memory,
                 (arena_mark){memory->first ? memory->first->bytes : NULL, memory->first, 0, 0});
}

size_t arena_used(const arena *memory)
{
    return memory->current ? memory->passed + (size_t)(memory->next - memory->current->bytes) : 0;
}

size_t arena_taken(const arena *memory)
{
    return arena_used(memory) - memory->skipped;
}

void arena_trim(arena *memory, size_t bytes)
{
    arena_chunk **link = memory->current ? &memory->current->next : &memory->first;
    while (*link && memory->reserved > bytes) chunk_drop(memory, link);
}
