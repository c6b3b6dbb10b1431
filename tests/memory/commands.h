// The `pullback` command as a scenario, run within this process.
#ifndef TESTS_MEMORY_COMMANDS_H
#define TESTS_MEMORY_COMMANDS_H

#include "tests/memory/scenarios.h"

// Its words, with spaces between, and + for a space within one. An @ at the start of a word stands
// for tests/memory/files/.
void choose_command(const char *line);

// A failure counts as PB_ERROR_MEMORY if the exit status is 1, the message speaks of memory, and
// each file that is left is whole. The command is then run again.
scenario run_chosen_command;

#endif
