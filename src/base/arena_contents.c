// Texts, lists and hooks in an arena. They are apart from its chunks, so that a test's linker can
// come between the two.
#include <stdarg.h>
#include <stdio.h>

#include "src/base/arena.h"

enum { FIRST_LIST_CAPACITY = 16 };

char *arena_format(arena *memory, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = arena_take(memory, (size_t)length + 1);
    if (!text) return NULL;
    va_start(arguments, format);
    (void)vsnprintf(text, (size_t)length + 1, format, arguments);
    va_end(arguments);
    return text;
}

void *arena_extend(arena *memory, void *items, size_t count, size_t item_size)
{
    const bool is_full = count == 0 || (count >= FIRST_LIST_CAPACITY && !(count & (count - 1)));
    if (!is_full) return items;
    void *moved = arena_take(memory, (count ? 2 * count : FIRST_LIST_CAPACITY) * item_size);
    return moved && count ? memcpy(moved, items, count * item_size) : moved;
}

struct arena_hook {
    arena_hook *next;
    void (*release)(void *object);
    void *object;
};

bool arena_on_free(arena *memory, void (*release)(void *object), void *object)
{
    arena_hook *hook = ARENA_ARRAY(memory, arena_hook, 1);
    if (!hook) return false;
    *hook = (arena_hook){memory->hooks, release, object};
    memory->hooks = hook;
    return true;
}

void arena_free(arena *memory)
{
    for (const arena_hook *hook = memory->hooks; hook; hook = hook->next)
        hook->release(hook->object);
    arena_rewind(memory, (arena_mark){0});
    arena_trim(memory, 0);
    *memory = (arena){0};
}
