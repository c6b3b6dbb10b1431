// A search's settings, starts and stages.
#include "src/jobs/optimize/search.h"

#include <math.h>

#include "src/base/threads.h"
#include "src/io/decimal.h"
#include "src/jobs/clock.h"
#include "src/jobs/optimize/ilqr.h"
#include "src/math/vec3.h"

enum { MOST_COUNT = 100000, MOST_HALVINGS = 20, SPREAD_KNOTS = 12 };

static pb_status check_amount(const char *name, double value, double most, pb_error *error)
{
    if (value >= 0 && value <= most) return PB_OK;
    return error_set(error, PB_ERROR_ARGUMENT, "%s is %s, but must be from 0 to %s", name,
                     decimal_from(value).text, decimal_from(most).text);
}

static pb_status read_settings(pb_optimize_options *settings, pb_error *error)
{
#define SETTLE(member, most, otherwise)                                \
    TRY(check_amount(#member, (double)settings->member, most, error)); \
    if (!settings->member) settings->member = (otherwise)
    if ((unsigned)settings->method > PB_METHOD_ILQR)
        return error_set(error, PB_ERROR_ARGUMENT, "the method of a search is lbfgs, adam or ilqr");
    if (!settings->method) settings->method = PB_METHOD_LBFGS;
    SETTLE(iterations, 1e15, 200);
    SETTLE(tolerance, 1, 1e-6);
    SETTLE(learning_rate, 1e6, 0.05);
    SETTLE(starts, MOST_COUNT, 1);
    SETTLE(spread, 1e6, 0.3);
    SETTLE(samples, MOST_COUNT, 1);
    SETTLE(noise, 1e6, 0.05);
    SETTLE(clip, INFINITY, INFINITY);
    SETTLE(truncate, INFINITY, 0);
    SETTLE(lookahead, INFINITY, INFINITY);
    SETTLE(threads, MOST_THREADS, 0);
#undef SETTLE
    settings->threads = threads_allowed(settings->threads);
    if (settings->method == PB_METHOD_ILQR &&
        (settings->samples > 1 || isfinite(settings->clip) || settings->truncate))
        return error_set(error, PB_ERROR_ARGUMENT,
                         "ilqr takes no samples, clip or truncate: those are for lbfgs and adam");
    if (settings->method == PB_METHOD_ILQR && isfinite(settings->lookahead) && settings->loss)
        return error_set(error, PB_ERROR_ARGUMENT,
                         "lookahead needs costs alone: a loss function cannot be cut into windows");
    return PB_OK;
}

static pb_status read_stages(search *s, pb_error *error)
{
    const pb_numbers softening = s->settings.softening;
    if (softening.length) TRY(check_handle(softening.data, "softening", error));
    s->widths = ARENA_ZEROED(s->memory, double, softening.length + 1);
    s->stage_ends = ARENA_ZEROED(s->memory, long, softening.length + 1);
    if (s->memory->failed) return error_no_memory(error);
    for (size_t i = 0; i < softening.length; i++) {
        TRY(check_amount("softening", softening.data[i], 1e6, error));
        if (softening.data[i] > 0) s->widths[s->stage_count++] = softening.data[i];
    }
    s->stage_count++;
    return PB_OK;
}

static void make_callers_view(search *s)
{
    const problem *p = s->p;
    s->split = ARENA_ARRAY(s->memory, double, problem_cells(p));
    s->split_bar = ARENA_ARRAY(s->memory, double, s->settings.loss ? problem_cells(p) : 0);
    pb_values *rows = ARENA_ARRAY(s->memory, pb_values, p->channel_count);
    pb_buffer *cotangents = ARENA_ARRAY(s->memory, pb_buffer, p->channel_count);
    for (size_t i = 0; !s->memory->failed && i < p->channel_count; i++) {
        const channel *c = &p->channels[i];
        const size_t first = (p->steps + 1) * c->column, length = (p->steps + 1) * c->info->length;
        rows[i] = (pb_values){c->field, s->split + first, length};
        if (s->settings.loss) cotangents[i] = (pb_buffer){c->field, s->split_bar + first, length};
    }
    s->shown = (pb_candidate){p->model, rows, cotangents, p->channel_count};
}

pb_status search_open(search *s, arena *memory, const problem *p, const task_description *task,
                      team *group, pb_error *error)
{
    *s = (search){.p = p,
                  .settings = task->options,
                  .memory = memory,
                  .group = group,
                  .caller = pthread_self(),
                  .began = clock_seconds(),
                  .progress = {.loss = NAN, .seconds_left = NAN}};
    TRY(task_blame(task->search_place, read_settings(&s->settings, error), error));
    TRY(task_blame(task->search_place, read_stages(s, error), error));
    if (s->settings.method == PB_METHOD_ILQR) TRY(ilqr_check(p, task, error));
    s->starts = (size_t)s->settings.starts;
    s->points = ARENA_ARRAY(memory, double, s->starts * p->size);
    s->best = ARENA_ARRAY(memory, double, s->starts * p->size);
    s->best_losses = ARENA_ARRAY(memory, double, s->starts);
    make_callers_view(s);
    if (memory->failed) return error_no_memory(error);
    return crew_open(&s->own, s, p->model, error);
}

void search_close(search *s)
{
    crew_close(&s->own);
}

random_stream search_stream(const search *s, random_purpose purpose, size_t start, size_t round)
{
    random_stream stream = random_start(s->settings.seed, purpose, "optimize");
    stream.state = random_bits(&stream) + start;
    stream.state = random_bits(&stream) + round;
    return stream;
}

// Box and Muller's.
double random_normal(random_stream *stream)
{
    const double radius = sqrt(-2 * log(1 - random_between(stream, 0, 1)));
    return radius * cos(random_between(stream, 0, 2 * PI));
}

// An input moves smoothly in time: a mass would not feel a draw for each step.
static void spread_start(const search *s, size_t start)
{
    const problem *p = s->p;
    double *point = s->points + start * p->size;
    random_stream stream = search_stream(s, PURPOSE_MOTION, start, 0);
    for (const variable *v = p->variables; v < p->variables + p->variable_count; v++)
        for (size_t i = 0; i < v->entries.count; i++) {
            const size_t knots = v->curve.knots,
                         count = knots < SPREAD_KNOTS ? knots : SPREAD_KNOTS;
            double draws[SPREAD_KNOTS + 1] = {0};
            for (size_t k = 0; k < count; k++) draws[k] = random_normal(&stream);
            for (size_t knot = 0; knot < knots; knot++) {
                const double where = (double)(knot * (count - 1)) / fmax((double)knots - 1, 1);
                const size_t k = (size_t)where, at = v->first + knot * v->entries.count + i;
                const double draw = draws[k] + (where - (double)k) * (draws[k + 1] - draws[k]);
                point[at] = clamp(point[at] + s->settings.spread * p->scales[at] * draw,
                                  p->lower[at], p->upper[at]);
            }
        }
}

// Keeps each start's point if it is its best in the scene itself. This is never cut short, so that
// there always is a result.
static pb_status judge(search *s, double *answers, pb_error *error)
{
    const size_t size = s->p->size;
    s->may_stop = false;
    TRY(batch_evaluate(s, &s->own, &(batch){s->points, s->starts, .answers = answers}, error));
    for (size_t start = 0; start < s->starts; start++) {
        const double loss = answers[start * ANSWER_GRADIENT + ANSWER_LOSS];
        if (loss < s->best_losses[start]) {
            s->best_losses[start] = loss;
            memcpy(s->best + start * size, s->points + start * size, sizeof(double) * size);
        }
    }
    return PB_OK;
}

// A further start that diverges moves back towards the guess.
static pb_status seed_starts(search *s, double *answers, pb_error *error)
{
    const problem *p = s->p;
    for (size_t start = 0; start < s->starts; start++) {
        memcpy(s->points + start * p->size, p->guess, sizeof(double) * p->size);
        memcpy(s->best + start * p->size, p->guess, sizeof(double) * p->size);
        s->best_losses[start] = INFINITY;
        if (start) spread_start(s, start);
    }
    for (int round = 0, moved = 1; moved && round < MOST_HALVINGS; round++) {
        TRY(judge(s, answers, error));
        moved = 0;
        for (size_t start = 1; start < s->starts && isfinite(s->best_losses[0]); start++) {
            if (isfinite(s->best_losses[start])) continue;
            double *point = s->points + start * p->size;
            for (size_t i = 0; i < p->size; i++) point[i] += (p->guess[i] - point[i]) / 2;
            s->diverged++;
            moved++;
        }
    }
    return PB_OK;
}

static pb_status run_method(search *s, ilqr *regulator, crew *workers, pb_error *error)
{
    s->may_stop = true;
    return regulator ? ilqr_run(regulator, workers, error) : descent_run(s, workers, error);
}

static pb_status run_softened(search *s, ilqr *regulator, pb_error *error)
{
    const decimal width = decimal_from(s->widths[s->stage]);
    pb_model *model =
        pb_model_reload(s->p->model, &(pb_override){"softening", width.text}, 1, error);
    if (!model) return error->status;
    crew workers;
    pb_status status = crew_open(&workers, s, model, error);
    if (status == PB_OK) status = run_method(s, regulator, &workers, error);
    crew_close(&workers);
    pb_model_free(model);
    return status;
}

// A point that diverges in the scene itself gives way to the start's best.
static void fall_back(search *s, const double *answers)
{
    const size_t size = s->p->size;
    for (size_t start = 0; start < s->starts; start++)
        if (!isfinite(answers[start * ANSWER_GRADIENT + ANSWER_LOSS]))
            memcpy(s->points + start * size, s->best + start * size, sizeof(double) * size);
}

// After a stop the last stage still begins, as iLQR then steers its motion into the scene itself.
pb_status search_run(search *s, pb_error *error)
{
    double *answers = ARENA_ARRAY(s->memory, double, s->starts *ANSWER_GRADIENT);
    ilqr *regulator = s->settings.method == PB_METHOD_ILQR ? ilqr_new(s) : NULL;
    if (s->memory->failed) return error_no_memory(error);
    TRY(seed_starts(s, answers, error));
    s->initial_loss = s->best_losses[0];
    for (s->stage = 0; s->stage < s->stage_count; s->stage++) {
        const bool is_last = s->stage + 1 == s->stage_count;
        if (is_last) fall_back(s, answers);
        if (is_last || !s->group->is_stopped) {
            TRY(is_last ? run_method(s, regulator, &s->own, error)
                        : run_softened(s, regulator, error));
            TRY(judge(s, answers, error));
        }
        s->stage_ends[s->stage] = s->iterations;
    }
    return PB_OK;
}
