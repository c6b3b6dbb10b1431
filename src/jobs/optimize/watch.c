// A search's progress, and how it comes to stop.
#include <math.h>

#include "src/jobs/clock.h"
#include "src/jobs/optimize/search.h"
#include "src/jobs/states.h"

static const double POLL_PERIOD = 0.05; // [s]
enum { STEPS_BETWEEN_LOOKS = 4 };       // at the clock

static void ask_watcher(search *s)
{
    if (!s->settings.progress || s->wants_stop) return;
    if (s->settings.progress(s->settings.context, &s->progress)) s->wants_stop = true;
    s->next_poll = clock_seconds() + POLL_PERIOD;
}

bool search_should_stop(search *s, size_t step)
{
    if (!s->may_stop) return false;
    const bool has_long_steps = has_other_states(s->p->model);
    if ((has_long_steps || step % STEPS_BETWEEN_LOOKS == 0) &&
        pthread_equal(pthread_self(), s->caller) && clock_seconds() >= s->next_poll)
        ask_watcher(s);
    return s->wants_stop;
}

long search_stage_iterations(const search *s)
{
    return s->iterations - (s->stage ? s->stage_ends[s->stage - 1] : 0);
}

bool search_goes_on(const search *s)
{
    return !s->group->is_stopped && search_stage_iterations(s) < s->settings.iterations;
}

pb_status search_end_iteration(search *s, double loss, pb_error *error)
{
    s->history = arena_extend(s->memory, s->history, (size_t)s->iterations, sizeof loss);
    if (!s->history) return error_no_memory(error);
    s->history[s->iterations++] = loss;
    const double cap = (double)s->settings.iterations, all = cap * (double)s->stage_count;
    const double done = cap * (double)s->stage + (double)search_stage_iterations(s);
    const double pace = (clock_seconds() - s->began) / (double)s->iterations;
    s->progress =
        (pb_progress){s->iterations, isfinite(loss) ? loss : NAN, done / all, pace * (all - done)};
    ask_watcher(s);
    return PB_OK;
}

bool search_accepts(search *s, pb_status status)
{
    if (status == PB_ERROR_MEMORY) s->lacks_memory = true;
    return status == PB_OK;
}

pb_status search_gather(search *s, double *items, size_t count, size_t width, pb_error *error)
{
    if (s->lacks_memory) return error_no_memory(error);
    return team_gather(s->group, items, count, width, NULL, s->wants_stop, error);
}
