// A program's own malloc takes the place of the C library's in every library that it loads.
#include "tests/memory/requests.h"

#include <errno.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

// The loader allocates before the sanitizer is ready.
#define EARLY __attribute__((no_sanitize("address", "undefined")))
#define EXPORTED EARLY __attribute__((visibility("default")))
#define CALLER __builtin_return_address(0)

// NOLINTBEGIN(clang-diagnostic-reserved-identifier): the tools and libraries name these.
#ifdef __SANITIZE_ADDRESS__
#define NEXT(name) __interceptor_##name
size_t __sanitizer_get_current_allocated_bytes(void);

// The sanitizer passes over what the loader keeps, but not if it asks through this file.
EXPORTED const char *__lsan_default_suppressions(void)
{
    return "leak:ld-linux\n";
}
#else
#define NEXT(name) __libc_##name
#endif
void *NEXT(malloc)(size_t bytes);
void *NEXT(calloc)(size_t count, size_t size);
void *NEXT(memalign)(size_t alignment, size_t bytes);
void *NEXT(realloc)(void *block, size_t bytes);
void NEXT(free)(void *block);
extern const char __executable_start[], __etext[];
// NOLINTEND(clang-diagnostic-reserved-identifier)

static atomic_long own_requests, other_requests, blocks;
static atomic_bool is_watching;
static long refused_number;
static request_listener *told;
static _Thread_local bool is_listening;

void requests_begin(long refused, request_listener *listener)
{
    own_requests = 0;
    other_requests = 0;
    refused_number = refused, told = listener;
    is_watching = true;
}

void requests_end(void)
{
    is_watching = false;
}

bool code_is_own(const void *address)
{
    return (uintptr_t)address >= (uintptr_t)__executable_start &&
           (uintptr_t)address < (uintptr_t)__etext;
}

EARLY bool request_is_granted(const void *caller)
{
    if (!is_watching || is_listening) return true;
    const long number = code_is_own(caller) ? 2 * own_requests++ : 2 * other_requests++ + 1;
    is_listening = true;
    if (told) told(number, caller);
    is_listening = false;
    if (number == refused_number) errno = ENOMEM;
    return number != refused_number;
}

long requests_held(void)
{
#ifdef __SANITIZE_ADDRESS__
    return (long)__sanitizer_get_current_allocated_bytes();
#else
    return blocks;
#endif
}

EARLY static void *counted(void *block)
{
    blocks += block != NULL;
    return block;
}

EXPORTED void *malloc(size_t bytes)
{
    return request_is_granted(CALLER) ? counted(NEXT(malloc)(bytes)) : NULL;
}

EXPORTED void *calloc(size_t count, size_t size)
{
    return request_is_granted(CALLER) ? counted(NEXT(calloc)(count, size)) : NULL;
}

EXPORTED void *aligned_alloc(size_t alignment, size_t bytes)
{
    return request_is_granted(CALLER) ? counted(NEXT(memalign)(alignment, bytes)) : NULL;
}

EXPORTED void *memalign(size_t alignment, size_t bytes)
{
    return request_is_granted(CALLER) ? counted(NEXT(memalign)(alignment, bytes)) : NULL;
}

EXPORTED int posix_memalign(void **block, size_t alignment, size_t bytes)
{
    *block = request_is_granted(CALLER) ? counted(NEXT(memalign)(alignment, bytes)) : NULL;
    return *block ? 0 : ENOMEM;
}

EXPORTED void *realloc(void *block, size_t bytes)
{
    if (bytes && !request_is_granted(CALLER)) return NULL;
    blocks -= block && !bytes;
    return block ? NEXT(realloc)(block, bytes) : counted(NEXT(malloc)(bytes));
}

EXPORTED void free(void *block)
{
    blocks -= block != NULL;
    NEXT(free)(block);
}
