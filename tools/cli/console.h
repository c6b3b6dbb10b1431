// The process's surroundings: messages and progress on standard error, and signals.
#ifndef CLI_CONSOLE_H
#define CLI_CONSOLE_H

#include "pullback/job.h"
#include "src/base/error.h"

#define STANDARD_OUTPUT "standard output"

// From here on a request to stop only sets a mark, and a failed write is an error, not a signal.
// A rank takes SIGUSR1 for such a request too: mpirun passes it on, and does not kill soon after.
void console_catch_signals(bool is_rank);
bool console_interrupted(void *unused);

// If a signal asked to stop, ends the process by that signal, as shells expect; but not by SIGUSR1.
bool console_ends_by_signal(void);
void console_obey_signal(void);

// From here on nothing is printed, on either stream.
void console_silence(void);

// Prints "pullback: kind: message".
void console_message(const char *kind, const char *message);

// Shows the fraction that is done, if standard error is a terminal and the job has taken a while.
void console_progress(double done);
void console_end_progress(void);

// A pb_watcher: shows a job's loss and time left in the same way, and passes on a request to stop.
bool console_watch(void *unused, const pb_progress *job);

// Whether nobody reads standard output any more, as after `| head`.
bool console_output_is_closed(void);

#endif
