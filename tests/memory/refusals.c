// A child process runs the trials, so that a crash ends only one of them.
#include "tests/memory/refusals.h"

#include <execinfo.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/memory/census.h"
#include "tests/memory/requests.h"
#include "tests/support/testing.h"

typedef enum { REPORTED, ABSORBED, MISNAMED, LEAKED, ALTERED, DIED, ENDING_COUNT } ending;
static const char *const ENDINGS[] = {"memory error", "same result",  "other error",
                                      "leak",         "other result", "process ends"};

enum {
    MOST_REQUESTS = 1 << 19,
    MOST_SAMPLED = 25,
    MOST_LIBRARIES = 24,
    SHOWN_FRAMES = 12,
    PATIENCE_SECONDS = 120
};

// In memory that the child shares.
typedef struct {
    long next; // among the chosen
    attempt latest;
    void *frames[SHOWN_FRAMES]; // of the refused request
    struct {
        ending end;
        const char *library; // NULL for the engine's own
    } results[MOST_REQUESTS];
} progress;

typedef struct {
    scenario *run;
    attempt blank;
    uint64_t digest; // with nothing refused
    long *chosen, count;
} trials;

static progress *shared;
static long refused;
static uint64_t places[MOST_REQUESTS]; // by number; 0 where there was no request
static struct {
    const char *library;
    long counts[ENDING_COUNT];
} totals[MOST_LIBRARIES] = {{.library = "pullback"}};

static void note_refused(long number, const void *caller)
{
    if (number != refused) return;
    (void)backtrace(shared->frames, SHOWN_FRAMES);
    shared->results[shared->next].library = library_of(caller);
}

static void note_caller(long number, const void *caller)
{
    if (number < MOST_REQUESTS && number % 2 == 0) places[number] = place_of_caller(caller);
}

static void note_stack(long number, const void *caller)
{
    if (number < MOST_REQUESTS) places[number] = place_of_stack(caller);
}

// Open files count as held, since descriptors are given out from the lowest.
static long held_now(void)
{
    const int descriptor = dup(STDERR_FILENO);
    close(descriptor);
    return requests_held() + descriptor;
}

static void run_once(const trials *t, long number, request_listener *listener)
{
    shared->latest = t->blank;
    shared->latest.may_fail = number >= 0;
    requests_begin(refused = number, listener);
    t->run(&shared->latest);
    requests_end();
    digest_files(&shared->latest);
}

static ending try_refusal(const trials *t, long number)
{
    const attempt *a = &shared->latest;
    const long held = held_now();
    run_once(t, number, note_refused);
    if (held_now() > held || a->has_left_drafts) return LEAKED;
    if (a->digest != t->digest && !a->is_abandoned) return ALTERED;
    if (a->failures == 0) return ABSORBED;
    return a->first_error.status == PB_ERROR_MEMORY ? REPORTED : MISNAMED;
}

// Stops at the first trial that ends badly.
static _Noreturn void run_trials(const trials *t)
{
    const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    for (size_t i = 0; i < COUNT(signals); i++) (void)signal(signals[i], SIG_DFL);
    for (; shared->next < t->count; shared->next++) {
        const long number = t->chosen[shared->next];
        ending *ended = &shared->results[shared->next].end;
        shared->results[shared->next].library = NULL;
        *ended = DIED;
        alarm(PATIENCE_SECONDS);
        ending found = try_refusal(t, number);
        if (found == LEAKED) found = try_refusal(t, number); // what a library keeps does not grow
        if ((*ended = found) > ABSORBED) break;
    }
    _exit(0);
}

static void describe(const char *name, const trials *t, int status)
{
    const char *library = shared->results[shared->next].library;
    printf("%s, request %ld of %s: %s", name, t->chosen[shared->next],
           library ? library : totals[0].library, ENDINGS[shared->results[shared->next].end]);
    if (WIFSIGNALED(status)) printf(" by signal %d", WTERMSIG(status));
    printf(" [%s] [%s]\n", shared->latest.first_error.message, shared->latest.error.message);
    (void)fflush(stdout);
    backtrace_symbols_fd(shared->frames, SHOWN_FRAMES, STDOUT_FILENO);
}

static void add_to_totals(const trials *t)
{
    for (long i = 0; i < t->count; i++) {
        const char *library = shared->results[i].library;
        if (!library && t->chosen[i] % 2) continue; // it did not come this time
        int row = library ? 1 : 0;
        while (library && totals[row].library && strcmp(totals[row].library, library) != 0) row++;
        require(row < MOST_LIBRARIES - 1, "too many libraries");
        if (library) totals[row].library = library;
        totals[row].counts[shared->results[i].end]++;
    }
}

static int run_in_children(const char *name, const trials *t)
{
    int faults = 0;
    for (shared->next = 0; shared->next < t->count; shared->next++) {
        (void)fflush(stdout);
        const pid_t child = fork();
        require(child >= 0, "cannot fork");
        if (child == 0) run_trials(t);
        int status = 0;
        require(waitpid(child, &status, 0) == child, "the child is lost");
        if (shared->next == t->count) break;
        digest_files(&(attempt){0});
        const bool is_own = t->chosen[shared->next] % 2 == 0;
        faults += is_own;
        if (is_own || getenv("PULLBACK_SHOW_LIBRARIES"))
            describe(name, t, status); // NOLINT(concurrency-mt-unsafe)
    }
    return faults;
}

// The first run lets the libraries make what they keep.
static void choose_requests(trials *t, refusal_choice choice)
{
    run_once(t, -1, NULL);
    t->digest = shared->latest.digest;
    run_once(t, -1, choice == SAMPLED || choice == EVERY ? note_caller : note_stack);
    require(shared->latest.digest == t->digest, "two runs differ");
    require(places[0] && !places[MOST_REQUESTS - 2], "no requests, or too many");
    // A library may corrupt the heap as it fails, so its turn comes after the engine's.
    for (int is_other = 0; is_other <= 1; is_other++)
        for (long i = is_other; i < MOST_REQUESTS; i += 2) {
            if (!places[i]) continue;
            const bool is_new = place_is_new(places[i]);
            if (is_other ? is_new && choice == WITH_LIBRARIES : is_new || choice >= EVERY)
                t->chosen[t->count++] = i;
            places[i] = 0;
        }
    if (choice != SAMPLED || t->count <= MOST_SAMPLED) return;
    for (long i = 0; i < MOST_SAMPLED; i++) t->chosen[i] = t->chosen[i * t->count / MOST_SAMPLED];
    t->count = MOST_SAMPLED;
}

int count_faults(const char *name, scenario *run, const char *path, refusal_choice choice)
{
    static double row[ROW_LENGTH];
    static long chosen[MOST_REQUESTS];
    if (!shared) {
        shared =
            mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        require(shared != MAP_FAILED, "out of memory");
        (void)backtrace(shared->frames, SHOWN_FRAMES); // it loads a library
    }
    pb_error error = {0};
    pb_model *model = pb_model_load(path, NULL, &error);
    require(model, "%s", error.message);
    trials t = {run, {path, model, .row = row}, .chosen = chosen};
    choose_requests(&t, choice);
    const int faults = run_in_children(name, &t);
    add_to_totals(&t);
    pb_model_free(model);
    return faults;
}

void print_endings(void)
{
    printf("%-20s", "");
    for (int e = 0; e < ENDING_COUNT; e++) printf("%14s", ENDINGS[e]);
    for (int row = 0; totals[row].library; row++) {
        printf("\n%-20s", totals[row].library);
        for (int e = 0; e < ENDING_COUNT; e++) printf("%14ld", totals[row].counts[e]);
    }
    printf("\n");
}
