// The threads of a start share its legs, and try several step lengths at once, of which the longest
// that gains is taken.
#include "src/jobs/optimize/climb.h"

#include <math.h>

#include "src/jobs/optimize/terms.h"
#include "src/math/cholesky.h"
#include "src/math/vec3.h"

enum { STEP_LENGTHS = 6, MOST_IDLE_ITERATIONS = 5 };

// A lookahead moves on by this part of itself, after so many iterations.
enum { WINDOW_PARTS = 6, WINDOW_ITERATIONS = 5 };

// In units of the loss for each knot.
static const double FIRST_DAMPING = 0.1, LEAST_DAMPING = 1e-9, MOST_DAMPING = 1e20;

static row_span rows_of(const attempt *a)
{
    const leg_span window = a->start->window;
    return (row_span){a->legs->first_rows[window.first], a->legs->first_rows[window.end] - 1};
}

static void copy_rows(const problem *p, row_span rows, const course *from, const course *to)
{
    const size_t count = rows.last - rows.first + 1, length = pb_model_state_length(p->model);
    const size_t cell = rows.first * p->width;
    memcpy(to->table + cell, from->table + cell, sizeof(double) * count * p->width);
    memcpy(to->states + rows.first * length, from->states + rows.first * length,
           sizeof(double) * count * length);
}

// A window that begins later takes over the start's past.
static pb_status begin(const attempt *a, worker *hand)
{
    const problem *p = a->legs->p;
    const size_t first = rows_of(a).first, length = pb_model_state_length(p->model);
    TRY(trial_begin(p, hand));
    if (first == 0) return PB_OK;
    const size_t seen = first < MOST_DERIVATIVE ? first : MOST_DERIVATIVE;
    copy_rows(p, (row_span){first - seen, first}, &a->start->run, &hand->run);
    return pb_sim_restore(hand->sim, hand->run.states + first * length, length, &hand->error);
}

// Rolls out under the start's law, with its shifts times `length`; or with no law at all.
static pb_status steer(const attempt *a, worker *hand, bool has_law, double length)
{
    const leg_layout *legs = a->legs;
    const problem *p = legs->p;
    const climb *start = a->start;
    const bench *own = &a->benches[hand->index];
    memcpy(own->point, start->point, sizeof(double) * p->size);
    TRY(begin(a, hand));
    for (size_t leg = start->window.first; leg < start->window.end; leg++) {
        const size_t first = legs->first_rows[leg], end = legs->first_rows[leg + 1];
        if (has_law && first <= p->steps)
            TRY(leg_deviation(legs, leg, hand->run.table, own->point, start->run.table,
                              start->point, own->deviation, &hand->error));
        for (size_t i = 0; has_law && first <= p->steps && i < legs->inputs; i++) {
            const size_t at = knot_index(legs, leg, i), row = leg * legs->inputs + i;
            const double change = length * start->law.shifts[row] +
                                  dense_dot(start->law.gains + row * legs->inherited,
                                            own->deviation, legs->inherited);
            own->point[at] = clamp(own->point[at] + change, p->lower[at], p->upper[at]);
        }
        if (first < end)
            variables_write(p, own->point, (row_span){first, end - 1}, hand->run.table);
        for (size_t row = first; row < end; row++) TRY(trial_advance(a->s, hand, row));
    }
    return PB_OK;
}

static void try_rollout(const attempt *a, worker *hand, bool has_law, double length)
{
    const problem *p = a->legs->p;
    double loss = search_accepts(a->s, steer(a, hand, has_law, length)) ? 0 : INFINITY;
    const row_span rows = rows_of(a);
    for (size_t i = 0; i < p->cost_count && isfinite(loss); i++)
        loss += cost_over(p, &p->costs[i], hand->run.table, rows, NULL);
    a->benches[hand->index].loss = loss;
}

// Makes a worker's rollout the start's, if it is better.
static pb_status consider(const attempt *a, worker *hand, bool *is_taken, pb_error *error)
{
    search *s = a->s;
    climb *start = a->start;
    bench *own = &a->benches[hand->index];
    if (s->settings.loss && isfinite(own->loss))
        TRY(trial_callers_loss(s, &hand->run, &own->loss, error));
    start->news[NEWS_DIVERGED] += !isfinite(own->loss) && !s->wants_stop;
    *is_taken = isfinite(own->loss) && own->loss < start->news[NEWS_LOSS];
    if (!*is_taken) return PB_OK;

    start->news[NEWS_LOSS] = own->loss;
    memcpy(start->point, own->point, sizeof(double) * s->p->size);
    copy_rows(s->p, rows_of(a), &hand->run, &start->run);
    if (s->settings.loss)
        memcpy(start->run.table_bar, hand->run.table_bar, sizeof(double) * problem_cells(s->p));
    return PB_OK;
}

// In a new scene the old inputs alone would soon lose the old motion, so its law steers towards it.
static pb_status enter_window(const attempt *a, leg_span window, pb_error *error)
{
    climb *start = a->start;
    start->window = window;
    bool is_taken = false;
    start->news[NEWS_LOSS] = INFINITY;
    start->damping = FIRST_DAMPING;
    start->idle = 0;
    for (int has_law = start->has_law; has_law >= 0 && !is_taken; has_law--) {
        try_rollout(a, a->workers, has_law, 0);
        TRY(consider(a, a->workers, &is_taken, error));
    }
    start->news[NEWS_HAS_ENDED] = !is_taken;
    return PB_OK;
}

pb_status climb_enter(attempt *a, pb_error *error)
{
    return enter_window(a, (leg_span){0, a->legs->count}, error);
}

static void linearize_leg(void *context, worker *hand, size_t item)
{
    const attempt *a = context;
    const size_t leg = a->start->window.first + item;
    bench *own = &a->benches[hand->index];
    const leg_model *model = &a->benches[a->workers->index].models[leg];
    own->has_failed |=
        !search_accepts(a->s, leg_linearize(a->s, a->legs, hand, own->room, &a->start->run, leg,
                                            model, &own->is_exact));
}

static bool linearize(attempt *a)
{
    bench *benches = a->benches + a->workers->index;
    for (size_t i = 0; i < a->worker_count; i++) {
        benches[i].is_exact = true;
        benches[i].has_failed =
            !search_accepts(a->s, trial_begin(a->legs->p, &a->workers[i])); // for its parameters
    }
    crew_for_each(a->s, a->workers, a->worker_count, a->start->window.end - a->start->window.first,
                  linearize_leg, a);
    bool has_failed = false;
    for (size_t i = 0; i < a->worker_count; i++) {
        has_failed |= benches[i].has_failed;
        if (!benches[i].is_exact) a->start->news[NEWS_IS_INEXACT] = true;
    }
    if (!has_failed) a->start->news[NEWS_HAS_SLOPE] = true;
    return !has_failed;
}

static void try_length(void *context, worker *hand, size_t item)
{
    (void)hand;
    const attempt *a = context;
    try_rollout(a, a->workers + item, true, ldexp(1, -(int)(a->first_length + item)));
}

// Gives how often the step was halved, or STEP_LENGTHS if none gained.
static pb_status search_line(attempt *a, size_t *halvings, pb_error *error)
{
    for (a->first_length = 0; a->first_length < STEP_LENGTHS; a->first_length += a->worker_count) {
        const size_t left = STEP_LENGTHS - a->first_length;
        const size_t count = left < a->worker_count ? left : a->worker_count;
        crew_for_each(a->s, a->workers, count, count, try_length, a);
        for (size_t item = 0; item < count; item++) {
            bool is_taken;
            TRY(consider(a, a->workers + item, &is_taken, error));
            *halvings = a->first_length + item;
            if (is_taken) return PB_OK;
        }
    }
    *halvings = STEP_LENGTHS;
    return PB_OK;
}

pb_status climb_improve(attempt *a, pb_error *error)
{
    const bench *lead = &a->benches[a->workers->index];
    climb *start = a->start;
    if (start->news[NEWS_HAS_ENDED]) return PB_OK;
    const double before = start->news[NEWS_LOSS];
    const double unit =
        (before != 0 ? fabs(before) : 1) / (double)(start->window.end - start->window.first);
    size_t halvings = STEP_LENGTHS;
    const double least_gain = a->s->settings.tolerance * fabs(before);
    const bool has_models = linearize(a);
    while (has_models && halvings == STEP_LENGTHS && start->damping <= MOST_DAMPING &&
           !a->s->wants_stop) {
        const double promise = riccati_solve(a->legs, start->window, lead->models, start->point,
                                             start->damping * unit, lead->riccati, &start->law);
        start->has_law = isfinite(promise);
        if (start->has_law) TRY(search_line(a, &halvings, error));
        const double factor = halvings == STEP_LENGTHS ? 10 : ldexp(0.4, (int)halvings);
        start->damping = fmax(start->damping * fmin(factor, 10), LEAST_DAMPING);
        if (promise <= least_gain) break;
    }
    start->idle = before - start->news[NEWS_LOSS] > least_gain ? 0 : start->idle + 1;
    start->news[NEWS_HAS_ENDED] = halvings == STEP_LENGTHS || start->idle == MOST_IDLE_ITERATIONS;
    return PB_OK;
}

// The window's last state is not in the start's course, so a window always overlaps the next.
pb_status climb_look_ahead(attempt *a, pb_error *error)
{
    const leg_layout *legs = a->legs;
    const problem *p = legs->p;
    climb *start = a->start;
    const double part = fmin(a->s->settings.lookahead / ((double)p->steps * p->timestep), 1);
    const size_t span = (size_t)fmax(round(part * (double)legs->count), (double)legs->kept + 2);
    const size_t stride = (span + WINDOW_PARTS - 1) / WINDOW_PARTS;
    for (size_t first = 0; first + span < legs->count + stride && !a->s->wants_stop;
         first += stride) {
        start->has_law = false;
        TRY(enter_window(
            a, (leg_span){first, first + span < legs->count ? first + span : legs->count}, error));
        if (start->news[NEWS_HAS_ENDED]) break;
        for (int i = 0; i < WINDOW_ITERATIONS; i++) TRY(climb_improve(a, error));
    }
    start->has_law = false;
    return PB_OK;
}
