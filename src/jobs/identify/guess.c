#include "src/jobs/identify/guess.h"

#include "src/jobs/identify/shooting.h"
#include "src/jobs/identify/unknowns.h"

enum { SEARCHED_ROWS = 50, DIFFERENCE_ROWS = 2 };

// Where an entry of the state was recorded, also if it is no channel.
typedef struct {
    const double *values; // NULL if it was not
    size_t stride;
} source;

typedef struct {
    const setting *job;
    const trial *owner;
    source *sources;
    double *early, *late, *change;
} guesser;

static void find_sources(const guesser *g, const recording *log)
{
    const setting *job = g->job;
    for (const series *s = log->items; s < log->items + log->count; s++) {
        const packed_field *f = pack_find(&job->states, s->entry.field);
        if (f) g->sources[f->offset + s->entry.index] = (source){s->values, 1};
    }
    for (const channel *c = job->channels; c < job->channels + job->channel_count; c++)
        for (size_t k = 0; k < channel_width(c) && c->place < job->states.length; k++)
            if (g->sources[c->place + k].values)
                g->sources[c->place + k] =
                    (source){g->owner->measured + c->column + k, job->row_width};
}

// The nearest row that has a value of the entry, or -1.
static long nearest_row(const guesser *g, size_t entry, long row)
{
    const source from = g->sources[entry];
    for (long k = 0; from.values && k <= 2 * SEARCHED_ROWS; k++) {
        const long near = row + (k % 2 ? (k + 1) / 2 : -k / 2);
        if (near >= 0 && (size_t)near < g->owner->row_count &&
            !isnan(from.values[(size_t)near * from.stride]))
            return near;
    }
    return -1;
}

// NaN if nothing was recorded near the row.
static double value_near(const guesser *g, size_t entry, long row)
{
    const long near = nearest_row(g, entry, row);
    return near < 0 ? NAN : g->sources[entry].values[(size_t)near * g->sources[entry].stride];
}

// Where outliers are expected, the middle one of three values stands for a row.
static void overlay(const guesser *g, long row, bool fears_outliers, double *state)
{
    const chart *space = &g->job->space;
    for (size_t i = 0; i < space->length; i += space->is_turn[i] ? 4 : 1) {
        const double value = value_near(g, i, row);
        if (space->is_turn[i]) {
            const quat q = {value, value_near(g, i + 1, row), value_near(g, i + 2, row),
                            value_near(g, i + 3, row)};
            if (quat_norm(q) > TINY) wide_store(state + i, quat_normalize(q));
        } else if (!isnan(value) && fears_outliers) {
            const double before = value_near(g, i, row > 0 ? row - 1 : 2),
                         after = value_near(g, i, row + 1);
            state[i] = isnan(before + after)
                           ? value
                           : clamp(value, smaller(before, after), larger(before, after));
        } else if (!isnan(value)) {
            state[i] = value;
        }
    }
}

// A rigid scene's velocities that were not recorded, from the positions that were.
static void difference_velocities(const guesser *g, long row, double *state)
{
    const setting *job = g->job;
    const packed_field *qpos = pack_find(&job->states, pb_model_field(job->model, "qpos", NULL));
    const packed_field *qvel = pack_find(&job->states, pb_model_field(job->model, "qvel", NULL));
    if (!qpos || !qvel) return;
    const long early = row - DIFFERENCE_ROWS, late = row + DIFFERENCE_ROWS;
    numbers_copy(g->early, state, job->states.length);
    numbers_copy(g->late, state, job->states.length);
    overlay(g, early, false, g->early);
    overlay(g, late, false, g->late);
    chart_subtract(&job->space, g->late, g->early, g->change);
    const size_t *coordinates = job->space.coordinates;
    for (size_t i = qpos->offset; i < qpos->offset + qpos->info->length;
         i += job->space.is_turn[i] ? 4 : 1) {
        const long from = nearest_row(g, i, early), to = nearest_row(g, i, late);
        const double duration =
            from < 0 || to < 0 ? 0 : g->owner->times[to] - g->owner->times[from];
        for (size_t k = coordinates[i]; k < coordinates[i] + (job->space.is_turn[i] ? 3 : 1); k++) {
            const size_t velocity = qvel->offset + k - coordinates[qpos->offset];
            if (duration > 0 && !g->sources[velocity].values)
                state[velocity] = g->change[k] / duration;
        }
    }
}

// How far each coordinate gets from the first state: at least a tenth of its field's farthest.
static void measure_ranges(const guesser *g, trial *t)
{
    const setting *job = g->job;
    for (size_t j = 0; j < 2 * t->segment_count; j++) {
        chart_subtract(&job->space, state_at(job, j % 2 ? t->now.ends : t->now.starts, j / 2),
                       t->now.starts, g->change);
        for (size_t k = 0; k < job->space.size; k++)
            t->state_ranges[k] = larger(t->state_ranges[k], fabs(g->change[k]));
    }
    for (const packed_field *f = job->states.items; f < job->states.items + job->states.count;
         f++) {
        double *ranges = t->state_ranges + job->space.coordinates[f->offset], farthest = 0;
        const size_t count = f->info->length - f->info->quaternion_count;
        for (size_t k = 0; k < count; k++) farthest = larger(farthest, ranges[k]);
        for (size_t k = 0; k < count; k++)
            ranges[k] = farthest > 1e-9 ? larger(ranges[k], farthest / 10) : 1;
    }
}

static pb_status guess_segment(const fit *problem, worker *w, const guesser *g, const segment *part)
{
    const setting *job = g->job;
    const attempt *now = &part->owner->now;
    double *start = state_at(job, now->starts, part->index);
    TRY(pb_sim_save(w->sim, part->whole, pb_model_state_length(job->model), &w->error));
    TRY(pack_get(&job->states, w->sim, start, &w->error));
    if (part->index > 0 || job->options.start != PB_START_SCENE) {
        long row = (long)part->first_row;
        if (row > 0 && part->owner->row_steps[row - 1] == part->first_step &&
            part->owner->row_lags[row - 1] < 0.5 && part->owner->row_steps[row] > part->first_step)
            row--;
        overlay(g, row, !part->is_fixed && job->options.loss != PB_LOSS_SQUARED, start);
        if (!part->is_fixed) difference_velocities(g, row, start);
    }
    const arena_mark mark = arena_position(&w->memory);
    TRY(shoot(problem, w, part, now, NULL));
    arena_rewind(&w->memory, mark);
    return PB_OK;
}

static pb_status guess_trial(const fit *problem, worker *w, size_t item, void *logs)
{
    const setting *job = problem->job;
    trial *t = &problem->trials[item];
    const size_t length = job->states.length;
    const guesser g = {job,
                       t,
                       ARENA_ZEROED(&w->memory, source, length),
                       ARENA_ARRAY(&w->memory, double, length),
                       ARENA_ARRAY(&w->memory, double, length),
                       ARENA_ARRAY(&w->memory, double, length)};
    if (!g.sources || w->memory.failed) return error_no_memory(&w->error);
    find_sources(&g, (const recording *)logs + item);
    TRY(worker_restore(problem, w, job->scene_whole));
    for (size_t j = 0; j < t->segment_count; j++)
        TRY(guess_segment(problem, w, &g, &t->segments[j]));
    measure_ranges(&g, t);
    return PB_OK;
}

pb_status guess_starts(const fit *problem, const recording *logs)
{
    setting *job = problem->job;
    for (size_t j = 0; j < problem->segment_count; j++)
        problem->segments[j].whole = new_numbers(job, pb_model_state_length(job->model));
    TRY(check_memory(job));
    unknowns_apply(problem, problem->values);
    return workers_run(problem, (team_share){0, problem->trial_count}, guess_trial, NULL,
                       (void *)logs);
}
