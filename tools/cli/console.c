#include "tools/cli/console.h"

#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "src/jobs/clock.h"

#define PROGRESS_INTERVAL 0.2 // [s]
enum { PROGRESS_WIDTH = 64 };

static volatile sig_atomic_t caught_signal;
static bool is_silent;

static struct {
    bool started, wanted, shown;
    double start, last; // [s]
} progress;

static void note_signal(int number)
{
    caught_signal = number;
}

void console_catch_signals(bool is_rank)
{
    static const int requests[] = {SIGINT, SIGTERM, SIGHUP, SIGUSR1};
    for (size_t i = 0; i < sizeof requests / sizeof *requests; i++) {
        if (requests[i] == SIGUSR1 && !is_rank) continue;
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

bool console_ends_by_signal(void)
{
    return caught_signal && caught_signal != SIGUSR1;
}

void console_obey_signal(void)
{
    if (!console_ends_by_signal()) return;
    console_end_progress();
    (void)signal(caught_signal, SIG_DFL);
    (void)raise(caught_signal);
}

// Standard error stays open, for what MPI or the loader may have to say.
void console_silence(void)
{
    is_silent = true;
    const int sink = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (sink < 0 || sink == STDOUT_FILENO) return;
    (void)dup2(sink, STDOUT_FILENO);
    (void)close(sink);
}

void console_message(const char *kind, const char *message)
{
    if (is_silent) return;
    console_end_progress();
    (void)fprintf(stderr, "pullback: %s: %s\n", kind, message);
}

static bool progress_is_due(void)
{
    if (!progress.started) {
        progress.started = true;
        progress.wanted = !is_silent && isatty(STDERR_FILENO);
        progress.start = progress.last = clock_seconds();
    }
    if (!progress.wanted) return false;
    const double now = clock_seconds();
    if (now - progress.last < PROGRESS_INTERVAL) return false;
    progress.last = now;
    progress.shown = true;
    return true;
}

void console_progress(double done)
{
    if (progress_is_due())
        (void)fprintf(stderr, "\r%3.0f%% after %.0f s", 100 * done, progress.last - progress.start);
}

bool console_watch(void *unused, const pb_progress *job)
{
    if (progress_is_due()) {
        char line[PROGRESS_WIDTH + 1];
        int at = snprintf(line, sizeof line, "iteration %ld", job->iteration);
        if (!isnan(job->loss))
            at += snprintf(line + at, sizeof line - (size_t)at, ", loss %.6g", job->loss);
        if (!isnan(job->seconds_left))
            (void)snprintf(line + at, sizeof line - (size_t)at, ", at most %.0f s left",
                           ceil(job->seconds_left));
        (void)fprintf(stderr, "\r%-*s", PROGRESS_WIDTH, line);
    }
    return console_interrupted(unused);
}

void console_end_progress(void)
{
    if (progress.shown) (void)fprintf(stderr, "\r%*s\r", PROGRESS_WIDTH, "");
    progress.shown = false;
}

bool console_output_is_closed(void)
{
    struct pollfd output = {.fd = STDOUT_FILENO};
    return poll(&output, 1, 0) == 1 && output.revents & (POLLERR | POLLHUP);
}
