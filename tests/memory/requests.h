// Sees every request for memory in the process, and can refuse one: each array that is taken from
// an arena, and each call of the C allocator, by the engine or by a library.
#ifndef TESTS_MEMORY_REQUESTS_H
#define TESTS_MEMORY_REQUESTS_H

#include <stdbool.h>

// Is told of each request by its number, and of the address that the allocator returns to.
typedef void request_listener(long number, const void *caller);

// The program's own requests get the even numbers, so that what a library keeps from one run to the
// next does not shift them. The libraries' get the odd ones. `refused` may be -1, `listener` NULL.
void requests_begin(long refused, request_listener *listener);

void requests_end(void);

// Whether code is the program's, which has the engine, and not a library's.
bool code_is_own(const void *address);

// False for the request that is to be refused.
bool request_is_granted(const void *caller);

// Grows with what has not been freed, in blocks or in bytes.
long requests_held(void);

#endif
