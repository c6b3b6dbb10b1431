// Each start belongs to one rank, and the ranks exchange only losses until a stage ends. A rank
// with several starts gives each thread whole starts. A lone start's threads share its legs, and
// try several step lengths at once, of which the longest that gains is taken.
#include "src/jobs/optimize/ilqr.h"

#include <math.h>

#include "src/jobs/optimize/legs.h"
#include "src/jobs/optimize/terms.h"
#include "src/math/cholesky.h"
#include "src/math/vec3.h"

enum { STEP_LENGTHS = 6, MOST_IDLE_ITERATIONS = 5 };

// In units of the loss for each knot.
static const double FIRST_DAMPING = 0.1, LEAST_DAMPING = 1e-9, MOST_DAMPING = 1e7;

// What all ranks know of a start.
enum { NEWS_LOSS, NEWS_HAS_ENDED, NEWS_DIVERGED, NEWS_IS_INEXACT, NEWS_HAS_SLOPE, NEWS_WIDTH };

typedef struct {
    double *point, *news;
    course run;
    feedback law;
    bool has_law;
    double damping;
    int idle; // iterations in a row that gained next to nothing
} climb;

// What goes with a worker.
typedef struct {
    leg_room *room;
    double *point, *deviation;
    double loss;
    bool is_exact, has_failed;

    // For the start that it leads.
    leg_model *models;
    riccati_room *riccati;
} bench;

struct ilqr {
    search *s;
    leg_layout legs;
    team_share share;
    climb *climbs; // this rank's
    bench *benches;
    double *news;
    bool is_by_starts; // threads take whole starts
};

// A start, with the workers that it has for now.
typedef struct {
    const ilqr *method;
    climb *start;
    worker *workers;
    size_t worker_count;
    size_t first_length; // of this wave
} attempt;

pb_status ilqr_check(const problem *p, const task_description *task, pb_error *error)
{
    const spline *curve = &p->variables[0].curve;
    for (size_t i = 0; i < p->variable_count; i++) {
        const variable *v = &p->variables[i];
        if (v->role != PB_INPUT || v->curve.knots != curve->knots || v->curve.kind != curve->kind)
            return task_blame(task->variables[i].place,
                              error_set(error, PB_ERROR_ARGUMENT,
                                        "ilqr varies only inputs, all with the same knots and "
                                        "spline; lbfgs and adam take any variables"),
                              error);
    }
    EACH_CHANNEL (c, p)
        if (c->info->role == PB_STATE && strchr(c->info->name, '.'))
            return error_set(error, PB_ERROR_ARGUMENT,
                             "ilqr is for rigid scenes, and this one has the state %s",
                             c->info->name);
    return PB_OK;
}

static void make_bench(const ilqr *method, bench *made, bool leads)
{
    const leg_layout *legs = &method->legs;
    arena *memory = method->s->memory;
    *made = (bench){.room = leg_room_new(memory, legs),
                    .point = ARENA_ARRAY(memory, double, legs->p->size),
                    .deviation = ARENA_ARRAY(memory, double, legs->inherited)};
    if (!leads) return;
    made->riccati = riccati_room_new(memory, legs);
    made->models = ARENA_ARRAY(memory, leg_model, legs->count);
    for (size_t leg = 0; !memory->failed && leg < legs->count; leg++)
        made->models[leg] = (leg_model){ARENA_ARRAY(memory, double, legs->tangent * legs->whole),
                                        ARENA_ARRAY(memory, double, legs->whole),
                                        ARENA_ARRAY(memory, double, legs->whole * legs->whole)};
}

ilqr *ilqr_new(search *s)
{
    arena *memory = s->memory;
    const team_share share = team_share_of(s->group, s->starts);
    const size_t own = share.end - share.first;
    ilqr *method = ARENA_ARRAY(memory, ilqr, 1);
    if (!method) return NULL;
    *method = (ilqr){.s = s,
                     .share = share,
                     .climbs = ARENA_ZEROED(memory, climb, own),
                     .benches = ARENA_ARRAY(memory, bench, s->own.count),
                     .news = ARENA_ZEROED(memory, double, s->starts *NEWS_WIDTH),
                     .is_by_starts = own > 1 && 2 * own > s->own.count && !s->settings.loss};
    legs_lay_out(&method->legs, memory, s->p);
    for (size_t i = 0; !memory->failed && i < s->own.count; i++)
        make_bench(method, &method->benches[i], i == 0 || method->is_by_starts);
    for (size_t i = 0; !memory->failed && i < own; i++) {
        climb *start = &method->climbs[i];
        start->point = s->points + (share.first + i) * s->p->size;
        start->news = method->news + (share.first + i) * NEWS_WIDTH;
        start->law = (feedback){ARENA_ARRAY(memory, double, s->p->size),
                                ARENA_ARRAY(memory, double, s->p->size * method->legs.inherited)};
        (void)course_make(&start->run, memory, s);
    }
    return method;
}

// Rolls out under the start's law, with its shifts times `length`; or with no law at all.
static pb_status steer(const attempt *a, worker *hand, bool has_law, double length)
{
    const leg_layout *legs = &a->method->legs;
    const problem *p = legs->p;
    const climb *start = a->start;
    const bench *own = &a->method->benches[hand->index];
    memcpy(own->point, start->point, sizeof(double) * p->size);
    TRY(trial_begin(p, hand));
    for (size_t leg = 0; leg < legs->count; leg++) {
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
        for (size_t row = first; row < end; row++) TRY(trial_advance(a->method->s, hand, row));
    }
    return PB_OK;
}

static void try_rollout(const attempt *a, worker *hand, bool has_law, double length)
{
    const problem *p = a->method->legs.p;
    double loss = search_accepts(a->method->s, steer(a, hand, has_law, length)) ? 0 : INFINITY;
    for (size_t i = 0; i < p->cost_count && isfinite(loss); i++)
        loss += cost_total(p, &p->costs[i], hand->run.table, NULL);
    a->method->benches[hand->index].loss = loss;
}

// Makes a worker's rollout the start's, if it is better.
static pb_status consider(const attempt *a, worker *hand, bool *is_taken, pb_error *error)
{
    search *s = a->method->s;
    climb *start = a->start;
    bench *own = &a->method->benches[hand->index];
    if (s->settings.loss && isfinite(own->loss))
        TRY(trial_callers_loss(s, &hand->run, &own->loss, error));
    start->news[NEWS_DIVERGED] += !isfinite(own->loss) && !s->wants_stop;
    *is_taken = isfinite(own->loss) && own->loss < start->news[NEWS_LOSS];
    if (!*is_taken) return PB_OK;
    const size_t cells = problem_cells(s->p), rows = s->p->steps + 1;
    start->news[NEWS_LOSS] = own->loss;
    memcpy(start->point, own->point, sizeof(double) * s->p->size);
    memcpy(start->run.table, hand->run.table, sizeof(double) * cells);
    memcpy(start->run.states, hand->run.states,
           sizeof(double) * rows * pb_model_state_length(s->p->model));
    if (s->settings.loss) memcpy(start->run.table_bar, hand->run.table_bar, sizeof(double) * cells);
    return PB_OK;
}

// In a new scene the old inputs alone would soon lose the old motion, so its law steers towards it.
static pb_status enter(const attempt *a, pb_error *error)
{
    climb *start = a->start;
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

static void linearize_leg(void *context, worker *hand, size_t leg)
{
    const attempt *a = context;
    const ilqr *method = a->method;
    bench *own = &method->benches[hand->index];
    const leg_model *model = &method->benches[a->workers->index].models[leg];
    own->has_failed |=
        !search_accepts(method->s, leg_linearize(method->s, &method->legs, hand, own->room,
                                                 &a->start->run, leg, model, &own->is_exact));
}

static bool linearize(attempt *a)
{
    bench *benches = a->method->benches + a->workers->index;
    for (size_t i = 0; i < a->worker_count; i++) {
        benches[i].is_exact = true;
        benches[i].has_failed = !search_accepts(
            a->method->s, trial_begin(a->method->legs.p, &a->workers[i])); // for its parameters
    }
    crew_for_each(a->workers, a->worker_count, a->method->legs.count, linearize_leg, a);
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
        crew_for_each(a->workers, count, count, try_length, a);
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

static pb_status improve(attempt *a, pb_error *error)
{
    const ilqr *method = a->method;
    const bench *lead = &method->benches[a->workers->index];
    climb *start = a->start;
    if (start->news[NEWS_HAS_ENDED]) return PB_OK;
    const double before = start->news[NEWS_LOSS];
    const double unit = (before != 0 ? fabs(before) : 1) / (double)method->legs.count;
    size_t halvings = STEP_LENGTHS;
    const bool has_models = linearize(a);
    while (has_models && halvings == STEP_LENGTHS && start->damping <= MOST_DAMPING &&
           !method->s->wants_stop) {
        start->has_law = riccati_solve(&method->legs, lead->models, start->point,
                                       start->damping * unit, lead->riccati, &start->law);
        if (start->has_law) TRY(search_line(a, &halvings, error));
        const double factor = halvings == STEP_LENGTHS ? 10 : ldexp(0.4, (int)halvings);
        start->damping = fmax(start->damping * fmin(factor, 10), LEAST_DAMPING);
    }
    const double gain = before - start->news[NEWS_LOSS];
    start->idle = gain > method->s->settings.tolerance * fabs(before) ? 0 : start->idle + 1;
    start->news[NEWS_HAS_ENDED] = halvings == STEP_LENGTHS || start->idle == MOST_IDLE_ITERATIONS;
    return PB_OK;
}

// Only the caller's loss can fail these, and with one the threads do not take whole starts.
static void improve_alone(void *context, worker *hand, size_t item)
{
    const ilqr *method = context;
    (void)improve(&(attempt){method, &method->climbs[item], hand, .worker_count = 1}, NULL);
}

static pb_status improve_all(ilqr *method, const crew *workers, pb_error *error)
{
    const size_t own = method->share.end - method->share.first;
    if (method->is_by_starts)
        crew_for_each(workers->workers, workers->count, own, improve_alone, method);
    for (size_t i = 0; !method->is_by_starts && i < own; i++)
        TRY(improve(&(attempt){method, &method->climbs[i], workers->workers,
                               .worker_count = workers->count},
                    error));
    return PB_OK;
}

// Gives the least loss, and whether any start still moves.
static pb_status share_news(const ilqr *method, double *least, bool *moves, pb_error *error)
{
    search *s = method->s;
    TRY(search_gather(s, method->news, s->starts, NEWS_WIDTH, error));
    *least = INFINITY;
    *moves = false;
    for (double *news = method->news; news < method->news + s->starts * NEWS_WIDTH;
         news += NEWS_WIDTH) {
        if (news[NEWS_LOSS] < *least) s->has_converged = news[NEWS_HAS_ENDED];
        *least = fmin(*least, news[NEWS_LOSS]);
        *moves |= !news[NEWS_HAS_ENDED];
        s->diverged += (long)news[NEWS_DIVERGED];
        s->is_inexact |= news[NEWS_IS_INEXACT] != 0;
        s->has_slope |= news[NEWS_HAS_SLOPE] != 0;
        news[NEWS_DIVERGED] = 0;
    }
    return PB_OK;
}

pb_status ilqr_run(ilqr *method, crew *workers, pb_error *error)
{
    search *s = method->s;
    s->may_stop = false;
    for (size_t i = 0; i < method->share.end - method->share.first; i++)
        TRY(enter(&(attempt){method, &method->climbs[i], workers->workers, .worker_count = 1},
                  error));
    s->may_stop = true;
    double least;
    bool moves;
    TRY(share_news(method, &least, &moves, error));
    while (moves && search_goes_on(s)) {
        TRY(improve_all(method, workers, error));
        TRY(share_news(method, &least, &moves, error));
        if (!s->group->is_stopped) TRY(search_end_iteration(s, least, error));
    }
    return search_gather(s, s->points, s->starts, s->p->size, error);
}
