// NLopt calls its function and cannot be stepped, so each start's search has a thread, which
// takes turns with the job's. Only one of the two ever runs.
#include <limits.h>
#include <math.h>

#include "src/jobs/lbfgs.h"
#include "src/jobs/optimize/stepper.h"

static const double FIRST_MOVE = 0.1; // [scales] the root mean square of the first step

typedef struct {
    stepper *walk;
    lbfgs_problem scaled;
    double *units; // the scales as powers of two, so that no point is rounded
    double *x;
    pb_status status;
    pb_error error;

    double loss;
    const double *gradient; // NULL to stop

    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t turned;
    bool is_searchs_turn;
} relay;

static void give_turn(relay *r, bool to_search, bool waits)
{
    (void)pthread_mutex_lock(&r->lock);
    r->is_searchs_turn = to_search;
    (void)pthread_cond_signal(&r->turned);
    while (waits && r->is_searchs_turn == to_search) (void)pthread_cond_wait(&r->turned, &r->lock);
    (void)pthread_mutex_unlock(&r->lock);
}

static pb_status ask(void *context, const double *x, double *gradient, lbfgs_answer *answer,
                     pb_error *error)
{
    (void)error;
    relay *r = context;
    for (size_t i = 0; i < r->scaled.count; i++) r->walk->point[i] = x[i] * r->units[i];
    give_turn(r, false, true);
    *answer = (lbfgs_answer){r->loss, !r->gradient || !isfinite(r->loss), !r->gradient};
    for (size_t i = 0; r->gradient && i < r->scaled.count; i++)
        gradient[i] = r->gradient[i] * r->units[i];
    return PB_OK;
}

static void *run_search(void *context)
{
    relay *r = context;
    lbfgs_outcome outcome;
    r->status = lbfgs_minimize(&r->scaled, r->x, &outcome, &r->error);
    r->walk->has_ended = true;
    r->walk->has_converged = outcome.has_converged;
    give_turn(r, false, false);
    return NULL;
}

static relay *new_relay(stepper *walk, const search *s, arena *memory)
{
    const problem *p = s->p;
    relay *r = ARENA_ARRAY(memory, relay, 1);
    double *numbers = ARENA_ARRAY(memory, double, 4 * p->size);
    if (!r || !numbers) return NULL;
    double *lower = numbers + 2 * p->size, *upper = numbers + 3 * p->size;
    *r = (relay){.walk = walk,
                 .scaled = {p->size, lower, upper, LONG_MAX, s->settings.tolerance,
                            FIRST_MOVE * sqrt((double)p->size), ask, r},
                 .units = numbers,
                 .x = numbers + p->size,
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .turned = PTHREAD_COND_INITIALIZER,
                 .is_searchs_turn = true};
    for (size_t i = 0; i < p->size; i++) {
        r->units[i] = exp2(round(log2(p->scales[i])));
        r->x[i] = walk->point[i] / r->units[i];
        lower[i] = p->lower[i] / r->units[i];
        upper[i] = p->upper[i] / r->units[i];
    }
    return r;
}

static pb_status open_lbfgs(stepper *walk, const search *s, arena *memory, pb_error *error)
{
    relay *r = walk->own = new_relay(walk, s, memory);
    if (!r) return error_no_memory(error);
    if (pthread_create(&r->thread, NULL, run_search, r) != 0)
        return error_set(error, PB_ERROR_MEMORY, "there are no threads for so many starts");
    (void)pthread_mutex_lock(&r->lock);
    while (r->is_searchs_turn) (void)pthread_cond_wait(&r->turned, &r->lock);
    (void)pthread_mutex_unlock(&r->lock);
    if (r->status == PB_OK) return PB_OK;
    (void)pthread_join(r->thread, NULL);
    *error = r->error;
    return r->status;
}

static pb_status tell_lbfgs(stepper *walk, double loss, const double *gradient, pb_error *error)
{
    relay *r = walk->own;
    r->loss = loss;
    r->gradient = gradient;
    give_turn(r, true, true);
    if (r->status != PB_OK) *error = r->error;
    return r->status;
}

static void close_lbfgs(stepper *walk)
{
    relay *r = walk->own;
    r->gradient = NULL;
    if (!walk->has_ended) give_turn(r, true, true);
    (void)pthread_join(r->thread, NULL);
}

const stepper_type lbfgs_stepper = {open_lbfgs, tell_lbfgs, close_lbfgs};
