// From where each request of a scenario is made, and by whom.
#ifndef TESTS_MEMORY_CENSUS_H
#define TESTS_MEMORY_CENSUS_H

#include <stdbool.h>
#include <stdint.h>

// A hash of the calls that led to the allocator's caller: of that alone, or of the chain up to the
// engine and some way into it. For a request_listener to call.
uint64_t place_of_caller(const void *caller);
uint64_t place_of_stack(const void *caller);

// The file of the library that the engine called, on the way to the allocator's caller.
const char *library_of(const void *caller);

// Whether the place is asked about for the first time.
bool place_is_new(uint64_t place);

#endif
