// Asking a caller, now and then, whether to stop.
#ifndef BASE_POLL_H
#define BASE_POLL_H

#include <stdbool.h>
#include <time.h>

#define POLL_PERIOD 0.05 // [s]

typedef struct caller_poll {
    bool (*interrupted)(void *context); // or NULL
    void *context;
    double period, next; // [s]
} caller_poll;

// Read at every step, so the coarse clock, which costs a few nanoseconds, where there is one.
static inline double poll_clock(void)
{
    struct timespec time;
#ifdef CLOCK_MONOTONIC_COARSE
    clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
#else
    clock_gettime(CLOCK_MONOTONIC, &time);
#endif
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static inline caller_poll poll_new(bool (*interrupted)(void *context), void *context)
{
    return (caller_poll){interrupted, context, POLL_PERIOD, poll_clock() + POLL_PERIOD};
}

static inline bool poll_says_stop(caller_poll *poll)
{
    if (!poll->interrupted || poll_clock() < poll->next) return false;
    const bool stops = poll->interrupted(poll->context);
    poll->next = poll_clock() + poll->period;
    return stops;
}

#endif
