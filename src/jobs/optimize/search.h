// The state that all methods share. A search has stages, one for each softening and the last for
// the scene itself, and each stage moves every start's point on from where the one before left it.
#ifndef JOBS_OPTIMIZE_SEARCH_H
#define JOBS_OPTIMIZE_SEARCH_H

#include <pthread.h>
#include <stdatomic.h>

#include "src/jobs/optimize/trial.h"
#include "src/jobs/random.h"
#include "src/jobs/team.h"

struct search {
    const problem *p;
    pb_optimize_options settings; // with the defaults filled in
    arena *memory;
    team *group;
    size_t starts;
    double *points;             // by start
    double *best, *best_losses; // by start, as judged in the scene itself
    double initial_loss;        // of the guess
    crew own;                   // in the scene itself

    double *widths;   // [m] of the stages' softening; the last is 0
    long *stage_ends; // in the history
    size_t stage, stage_count;
    double *history;
    long iterations, diverged;
    bool has_converged, is_inexact;
    bool has_slope; // some trial gave a gradient

    // Rows and cotangents for the caller's loss.
    double *split, *split_bar;
    pb_candidate shown;

    pthread_t caller;
    double began, next_poll; // [s]
    pb_progress progress;
    bool may_stop; // trials may be dropped half way
    atomic_bool wants_stop, lacks_memory;
};

// ---- search.c

// Checks the settings and fills in their defaults. Close the search whether or not this fails.
pb_status search_open(search *s, arena *memory, const problem *p, const task_description *task,
                      team *group, pb_error *error);
void search_close(search *s);

// Leaves the result in `best` and `best_losses`.
pb_status search_run(search *s, pb_error *error);

// A stream that depends on the seed and these alone.
random_stream search_stream(const search *s, random_purpose purpose, size_t start, size_t round);
double random_normal(random_stream *stream);

// ---- watch.c

// For any thread, at every step. The calling thread asks the watcher now and then.
bool search_should_stop(search *s, size_t step);

// The iterations of this stage so far.
long search_stage_iterations(const search *s);
bool search_goes_on(const search *s);
pb_status search_end_iteration(search *s, double loss, pb_error *error);

// Whether a trial succeeded. Of its failures only a lack of memory is the job's, at search_gather.
bool search_accepts(search *s, pb_status status);
pb_status search_gather(search *s, double *items, size_t count, size_t width, pb_error *error);

// ---- batch.c

// What is known of a point: its loss, which is infinite if it has none, and its gradient.
enum { ANSWER_LOSS, ANSWER_IS_INEXACT, ANSWER_GRADIENT };

typedef struct {
    const double *points;
    size_t count;
    bool has_gradients;
    size_t plain_every; // if not 0, points at its multiples get no gradient
    double *answers;    // each of ANSWER_GRADIENT numbers, and a point's size more with gradients
} batch;

// Shares the points among ranks and threads, and gives every rank all answers.
pb_status batch_evaluate(search *s, crew *workers, const batch *asked, pb_error *error);

// ---- descent.c

// One stage of L-BFGS or Adam.
pb_status descent_run(search *s, crew *workers, pb_error *error);

#endif
