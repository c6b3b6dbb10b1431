// Makes a request of each array that is taken from an arena. Between calls an arena seems to have
// no room left, so its inlined path always calls the one that the linker wraps. The arrays lie
// where they otherwise would, and the engine's objects are those of the release.
#include "src/base/arena.h"
#include "tests/memory/requests.h"

// NOLINTBEGIN(clang-diagnostic-reserved-identifier): the linker chooses these names.
void *__real_arena_take_from_next_chunk(arena *memory, size_t bytes);
void __real_arena_rewind(arena *memory, arena_mark mark);
void __real_arena_clear(arena *memory);

static void hide_room(arena *memory)
{
    memory->end = memory->next;
}

static void show_room(arena *memory)
{
    const arena before = *memory;
    __real_arena_rewind(memory, arena_position(memory));
    memory->failed = before.failed, memory->is_full = before.is_full;
}

void *__wrap_arena_take_from_next_chunk(arena *memory, size_t bytes)
{
    if (!request_is_granted(__builtin_return_address(0))) {
        memory->failed = true;
        return NULL;
    }
    show_room(memory);
    const bool fits =
        memory->next && arena_footprint(bytes) <= (size_t)(memory->end - memory->next);
    void *taken =
        fits ? arena_take(memory, bytes) : __real_arena_take_from_next_chunk(memory, bytes);
    hide_room(memory);
    return taken;
}

void __wrap_arena_rewind(arena *memory, arena_mark mark)
{
    __real_arena_rewind(memory, mark);
    hide_room(memory);
}

void __wrap_arena_clear(arena *memory)
{
    __real_arena_clear(memory);
    hide_room(memory);
}
// NOLINTEND(clang-diagnostic-reserved-identifier)
