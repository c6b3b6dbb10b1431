#include "tests/memory/census.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <string.h>

#include "tests/memory/requests.h"

// A place is told by DEPTH of the engine's calls.
enum { DEPTH = 4, MOST_FRAMES = 64, PLACE_ROOM = 1 << 18 };

typedef struct {
    void *frames[MOST_FRAMES];
    int count;
    int first, own; // the caller's frame, and the engine's innermost
} call_stack;

static call_stack stack_from(const void *caller)
{
    call_stack stack = {0};
    stack.count = backtrace(stack.frames, MOST_FRAMES);
    while (stack.first < stack.count && stack.frames[stack.first] != caller) stack.first++;
    stack.own = stack.first;
    while (stack.own < stack.count && !code_is_own(stack.frames[stack.own])) stack.own++;
    return stack;
}

static uint64_t mixed(uint64_t hash, const void *address)
{
    hash = (hash ^ (uintptr_t)address) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 32;
}

uint64_t place_of_caller(const void *caller)
{
    return mixed(0, caller);
}

uint64_t place_of_stack(const void *caller)
{
    const call_stack stack = stack_from(caller);
    uint64_t place = 1;
    for (int i = stack.first; i < stack.count && i < stack.own + DEPTH; i++)
        place = mixed(place, stack.frames[i]);
    return place;
}

const char *library_of(const void *caller)
{
    const call_stack stack = stack_from(caller);
    Dl_info object;
    if (stack.own == stack.first || !dladdr(stack.frames[stack.own - 1], &object)) return NULL;
    return strrchr(object.dli_fname, '/') + 1;
}

bool place_is_new(uint64_t place)
{
    static uint64_t seen[PLACE_ROOM];
    size_t at = place % PLACE_ROOM;
    while (seen[at] && seen[at] != place) at = (at + 1) % PLACE_ROOM;
    const bool is_new = !seen[at];
    seen[at] = place;
    return is_new;
}
