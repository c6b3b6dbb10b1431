#include "tools/cli/console.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "src/jobs/clock.h"

#define PROGRESS_INTERVAL 0.2 // [s]

static volatile sig_atomic_t caught_signal;

static struct {
    bool started, wanted, shown;
    double start, last; // [s]
} progress;

static void note_signal(int number)
{
    caught_signal = number;
}

void console_catch_signals(void)
{
    static const int requests[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof requests / sizeof *requests; i++) {
        struct sigaction action; // with no SA_RESTART, so that a blocked write ends too
        if (sigaction(requests[i], NULL, &action) != 0 || action.sa_handler == SIG_IGN) continue;
        action = (struct sigaction){.sa_handler = note_signal};
        (void)sigaction(requests[i], &action, NULL);
    }
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
}

bool console_interrupted(void *unused)
{
    (void)unused;
    return caught_signal != 0;
}

void console_obey_signal(void)
{
    if (!caught_signal) return;
    console_end_progress();
    (void)signal(caught_signal, SIG_DFL);
    (void)raise(caught_signal);
}

void console_message(const char *kind, const char *message)
{
    console_end_progress();
    (void)fprintf(stderr, "pullback: %s: %s\n", kind, message);
}

void console_progress(double done)
{
    if (!progress.started) {
        progress.started = true;
        progress.wanted = isatty(STDERR_FILENO);
        progress.start = progress.last = clock_seconds();
    }
    if (!progress.wanted) return;
    const double now = clock_seconds();
    if (now - progress.last < PROGRESS_INTERVAL) return;
    progress.last = now;
    progress.shown = true;
    (void)fprintf(stderr, "\r%3.0f%% after %.0f s", 100 * done, now - progress.start);
}

void console_end_progress(void)
{
    if (progress.shown) (void)fprintf(stderr, "\r%24s\r", "");
    progress.shown = false;
}

bool console_output_is_closed(void)
{
    struct pollfd output = {.fd = STDOUT_FILENO};
    return poll(&output, 1, 0) == 1 && output.revents & (POLLERR | POLLHUP);
}
