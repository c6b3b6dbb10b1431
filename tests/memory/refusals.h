// Runs a scenario again and again, and refuses another of its requests for memory each time.
#ifndef TESTS_MEMORY_REFUSALS_H
#define TESTS_MEMORY_REFUSALS_H

#include "tests/memory/scenarios.h"

// Which of the engine's own requests are refused.
typedef enum {
    SAMPLED,       // a few, from lines that none came from yet
    NEW_STACKS,    // the first from each chain of calls
    EVERY,         // all
    WITH_LIBRARIES // all, and of the libraries' the first from each chain of calls
} refusal_choice;

// Prints each of the engine's own requests whose refusal does not end in PB_ERROR_MEMORY with
// nothing left behind, or in the same results as without it. Returns their count.
int count_faults(const char *name, scenario *run, const char *path, refusal_choice choice);

// How all refusals so far ended, by the library that asked.
void print_endings(void);

#endif
