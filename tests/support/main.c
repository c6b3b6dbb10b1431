// The program around SUITE. A test program with a main of its own does not link this.
#include <string.h>

#include "tests/support/testing.h"

static suite *suites;

void suite_add(suite *added)
{
    added->next = suites;
    suites = added;
}

// A name that is no suite's counts as a failure.
static bool run_suites(const char *name)
{
    int runs = 0, failures = 0;
    for (const suite *s = suites; s; s = s->next) {
        if (name && strcmp(s->name, name) != 0) continue;
        failures += s->run();
        runs++;
    }
    return runs > 0 && failures == 0;
}

int main(int count, char **arguments)
{
    bool has_passed = count > 1 || run_suites(NULL);
    for (int i = 1; i < count; i++) has_passed &= run_suites(arguments[i]);
    return !has_passed;
}
