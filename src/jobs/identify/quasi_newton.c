// The search runs in rounds. Each estimates the noise anew, and scales every variable by the
// diagonal of the Gauss-Newton matrix, which a few backward passes with random signs give. With
// particles those cost as much as a third of a round, so there each unknown is scaled by its size.
#include "src/jobs/identify/quasi_newton.h"

#include "src/jobs/identify/cost.h"
#include "src/jobs/identify/gradient.h"
#include "src/jobs/identify/inertias.h"
#include "src/jobs/identify/leaps.h"
#include "src/jobs/identify/shooting.h"
#include "src/jobs/identify/unknowns.h"
#include "src/jobs/lbfgs.h"
#include "src/math/cholesky.h"

enum { DEFAULT_ITERATIONS = 2000, FIRST_ROUND = 25, LONGEST_ROUND = 400, PROBES = 8 };
enum { FEWEST_BLOCKED_TRIALS = 3 };

#define NEGLIGIBLE_GAIN 0.01 // of a whole round, in the residuals' variances
#define RESTING_REACH 1e-4
#define FIRST_REACHES 0.3 // of each unknown in a round's first step, where there are no probes

// The variables are the unknowns' coordinates and then the entries of all starts, each as its
// change since the round began over its scale.
typedef struct {
    fit *problem;
    arena memory;
    size_t count;
    double *base_values, *base_starts;
    double *scales, *lower, *upper, *x;
    double *changes, *unrestored;

    // For each trial: its score, and its gradient in the unknowns and in its starts.
    double *gathered;
    size_t *offsets;
    bool is_at_now;  // the gradients are those at `now`, and not at `next`
    bool has_probes; // those are mean squares

    score at; // `now`
    double best, first_step;
    long evaluations, most;
    int near_trials;
    pb_error failure; // of this rank's latest trial that had one
} search;

static pb_status differentiate(const fit *problem, worker *w, size_t item, void *context)
{
    const search *s = context;
    const segment *part = &problem->segments[item];
    const size_t total = gradient_length(problem);
    double *one = ARENA_ARRAY(&w->memory, double, total),
           *sum = ARENA_ZEROED(&w->memory, double, total);
    if (w->memory.failed) return error_no_memory(&w->error);
    const bool is_probing = s->is_at_now && s->has_probes;
    TRY(shoot(problem, w, part, s->is_at_now ? &part->owner->now : &part->owner->next, NULL));
    random_stream signs = random_start((unsigned)item, PURPOSE_DIRECTION, "");
    for (int pass = 0; pass < (is_probing ? PROBES : 1); pass++) {
        TRY(segment_back(problem, w, part, !s->is_at_now, is_probing ? &signs : NULL, one));
        for (size_t i = 0; i < total; i++) sum[i] += is_probing ? one[i] * one[i] / PROBES : one[i];
    }
    w->handed_on = sum;
    return PB_OK;
}

static pb_status add_to_trial(const fit *problem, worker *w, size_t item, void *context)
{
    const search *s = context;
    const setting *job = problem->job;
    const segment *part = &problem->segments[item];
    const size_t length = job->states.length, count = problem->unknown_count;
    const double *own = w->handed_on;
    double *sums = s->gathered + s->offsets[part->owner - problem->trials] + SCORE_LENGTH;
    dense_accumulate(sums, 1, own, count);
    dense_accumulate(sums + count + part->index * length, 1, own + count,
                     is_last_segment(part) ? length : 2 * length);
    return PB_OK;
}

// Gives the score and, for every variable but unscaled, the gradient or its mean square. Where a
// simulation fails the cost is infinite.
static pb_status gather_gradient(search *s, score *total, double *gradient)
{
    const fit *problem = s->problem;
    const size_t count = problem->unknown_count;
    const double *values = s->is_at_now ? problem->values : problem->next_values;
    memset(s->gathered, 0, sizeof(double) * s->offsets[problem->trial_count]);
    unknowns_apply(problem, values);
    const pb_status status =
        workers_run(problem, own_segments(problem), differentiate, add_to_trial, s);
    if (status == PB_ERROR_MEMORY || (status != PB_OK && s->is_at_now)) return status;
    if (status != PB_OK) s->failure = *problem->job->error;
    const team_share own = own_trials(problem);
    for (size_t i = own.first; i < own.end; i++) {
        const trial *t = &problem->trials[i];
        const score part =
            status != PB_OK
                ? (score){.cost = INFINITY}
                : score_trial(problem->job, t, s->is_at_now ? &t->now : &t->next, s->changes);
        memcpy(s->gathered + s->offsets[i], &part, sizeof part);
    }
    TRY(gather_trials(problem, s->gathered, 0, s->offsets));
    *total = score_total(problem, s->gathered, s->offsets, values);
    memset(gradient, 0, sizeof *gradient * count);
    for (size_t i = 0, at = count; i < problem->trial_count; i++) {
        const double *sums = s->gathered + s->offsets[i] + SCORE_LENGTH;
        const size_t length = problem->trials[i].segment_count * problem->job->states.length;
        dense_accumulate(gradient, 1, sums, count);
        numbers_copy(gradient + at, sums + count, length);
        at += length;
    }
    return PB_OK;
}

static void place(const search *s, const double *x)
{
    const fit *problem = s->problem;
    const setting *job = problem->job;
    const size_t count = problem->unknown_count, length = job->states.length;
    for (size_t i = 0; i < count; i++) {
        const unknown *u = &problem->unknowns[i];
        s->changes[i] = x[i] <= s->lower[i] && x[i] < 0   ? -INFINITY
                        : x[i] >= s->upper[i] && x[i] > 0 ? INFINITY
                                                          : s->scales[i] * x[i];
        s->unrestored[i] = clamp(u->is_log ? s->base_values[i] * exp(s->changes[i])
                                           : s->base_values[i] + s->changes[i],
                                 u->lower, u->upper);
    }
    numbers_copy(problem->next_values, s->unrestored, count);
    for (size_t j = 0; j < problem->segment_count; j++) {
        double *start =
            state_at(job, problem->segments[j].owner->next.starts, problem->segments[j].index);
        for (size_t i = 0, at = j * length; i < length; i++, at++)
            start[i] = s->base_starts[at] + s->scales[count + at] * x[count + at];
    }
}

// An impossible inertia costs its squared distance from the possible ones, in the scaled variables,
// many times over. What is left of that is restored when the round ends.
static double add_inertia_penalty(const search *s, double *gradient)
{
    const double stiffness = 100;
    double cost = 0;
    for (size_t k = 0; k < 3 * s->problem->triangle_count; k++) {
        const triangle *t = &s->problem->triangles[k / 3];
        double slopes[3], base_slopes[3], square = 0;
        const double slack = triangle_slack(s->problem, t, (int)(k % 3), s->unrestored, slopes);
        if (slack >= 0) continue;
        (void)triangle_slack(s->problem, t, (int)(k % 3), s->base_values, base_slopes);
        for (int m = 0; m < 3; m++)
            if (t->unknowns[m] >= 0) square += pow(base_slopes[m] * s->scales[t->unknowns[m]], 2);
        if (square == 0) continue;
        cost += stiffness * slack * slack / (2 * square);
        for (int m = 0; m < 3; m++)
            if (t->unknowns[m] >= 0)
                gradient[t->unknowns[m]] +=
                    stiffness * slack / square * (slopes[m] - slack * fabs(slopes[m]));
    }
    return cost;
}

// Whether this trial and the one before hardly differ from the best point. The search itself would
// spend dozens of rollouts on making sure, and the next round does so too.
static bool has_come_to_rest(search *s)
{
    const fit *problem = s->problem;
    bool is_near = true;
    for (size_t i = 0; i < problem->unknown_count; i++) {
        const unknown *u = &problem->unknowns[i];
        const double value = problem->values[i];
        is_near &= fabs(unknown_distance(u, value, problem->next_values[i])) <=
                   RESTING_REACH * unknown_reach(u, value);
    }
    s->near_trials = is_near ? s->near_trials + 1 : 0;
    return s->near_trials == 2;
}

static pb_status evaluate(void *context, const double *x, double *gradient, lbfgs_answer *answer,
                          pb_error *error)
{
    (void)error; // it is the job's
    search *s = context;
    fit *problem = s->problem;
    place(s, x);
    score reached;
    TRY(gather_gradient(s, &reached, gradient));
    s->evaluations++;
    answer->has_diverged = isinf(reached.cost);
    if (answer->has_diverged) return PB_OK;
    answer->value = reached.cost + add_inertia_penalty(s, gradient);
    for (size_t i = 0; i < problem->unknown_count; i++) {
        const unknown *u = &problem->unknowns[i];
        const double value = problem->next_values[i];
        gradient[i] +=
            u->prior_weight * u->prior_weight * (value - u->prior_mean) * unknown_slope(u, value);
    }
    for (size_t i = 0; i < s->count; i++) gradient[i] *= s->scales[i];
    if (!s->has_probes) answer->wants_stop = has_come_to_rest(s);
    if (answer->value < s->best) {
        s->best = answer->value;
        s->at = reached;
        accept_next(problem);
    }
    return record_loss(problem, s->at.loss, s->most);
}

// Leaves the gradient at `now`, or its mean square, in `scales`.
static pb_status survey_now(search *s)
{
    for (bool has_leapt = true; has_leapt;) {
        TRY(update_weights(s->problem));
        s->is_at_now = true;
        TRY(gather_gradient(s, &s->at, s->scales));
        s->is_at_now = has_leapt = false;
        if (!s->problem->losses) TRY(record_loss(s->problem, s->at.loss, s->most));
        if (!s->has_probes && s->evaluations + 1 < s->most)
            TRY(leap(s->problem, s->scales, &s->at, &has_leapt));
        s->evaluations += has_leapt;
        if (has_leapt) TRY(record_loss(s->problem, s->at.loss, s->most));
    }
    return PB_OK;
}

// A variable that is not to move has the scale 0.
static pb_status begin_round(search *s, bool *is_idle)
{
    const fit *problem = s->problem;
    const size_t count = problem->unknown_count, length = problem->job->states.length;
    TRY(survey_now(s));
    s->best = s->at.cost;
    s->near_trials = 0;
    const double variance = variance_of(s->at) + TINY;
    s->first_step =
        s->has_probes ? 0.1 * sqrt(s->best) + TINY : FIRST_REACHES * sqrt((double)count);
    for (size_t i = 0; i < count; i++) {
        const unknown *u = &problem->unknowns[i];
        const double value = s->base_values[i] = problem->values[i],
                     reach = unknown_reach(u, value);
        const double prior = u->prior_weight * unknown_slope(u, value);
        const double diagonal = s->has_probes ? s->scales[i] : s->scales[i] * s->scales[i];
        is_idle[i] = effect_is_round_off(u, value, diagonal, s->at.signal);
        const double scale =
            s->has_probes ? 1 / sqrt(diagonal + prior * prior + variance / (reach * reach)) : reach;
        s->scales[i] = is_idle[i] && prior == 0 && s->has_probes ? 0 : scale;
        s->lower[i] = unknown_distance(u, value, u->lower) / scale;
        s->upper[i] = unknown_distance(u, value, u->upper) / scale;
    }
    for (size_t j = 0; j < problem->segment_count; j++) {
        const segment *part = &problem->segments[j];
        const chart *space = &problem->job->space;
        numbers_copy(s->base_starts + j * length,
                     state_at(problem->job, part->owner->now.starts, part->index), length);
        double *scales = s->scales + count + j * length;
        for (size_t i = 0; i < length; i += space->is_turn[i] ? 4 : 1) {
            const size_t width = space->is_turn[i] ? 4 : 1;
            double diagonal = 1e-4 * pow(part->owner->gap_weights[space->coordinates[i]], 2);
            for (size_t k = 0; k < width; k++) diagonal += scales[i + k] / (double)width;
            for (size_t k = 0; k < width; k++)
                scales[i + k] = part->is_fixed ? 0 : 1 / sqrt(diagonal);
        }
    }
    memset(s->x, 0, sizeof(double) * s->count);
    return PB_OK;
}

// Every rank holds all starts, and not only those of its own trials. Quaternions get unit length.
static pb_status end_round(const search *s)
{
    fit *problem = s->problem;
    setting *job = problem->job;
    place(s, s->x);
    memset(s->changes, 0, sizeof(double) * (problem->unknown_count + job->space.size));
    unknowns_move(problem, s->unrestored, s->changes, problem->values);
    for (const segment *part = problem->segments; part < problem->segments + problem->segment_count;
         part++)
        chart_add(&job->space, state_at(job, part->owner->next.starts, part->index), s->changes,
                  state_at(job, part->owner->now.starts, part->index));
    job->is_finishing = true;
    const pb_status status = shoot_all(problem, own_segments(problem), false);
    job->is_finishing = false;
    return status;
}

// Trials that fail in a last round, which gains nothing, are what holds the search back.
static void note_obstacle(const search *s, long failures)
{
    setting *job = s->problem->job;
    s->problem->obstacle = job->has_other_states && failures >= FEWEST_BLOCKED_TRIALS
                               ? arena_format(&job->memory, "%s", s->failure.message)
                               : NULL;
}

static pb_status run_rounds(search *s, bool *is_idle)
{
    fit *problem = s->problem;
    for (long length = FIRST_ROUND; s->evaluations < s->most;
         length = length < LONGEST_ROUND ? 2 * length : length) {
        TRY(begin_round(s, is_idle));
        const double before = s->best, variance = variance_of(s->at);
        const long left = s->most - s->evaluations;
        const lbfgs_problem posed = {.count = s->count,
                                     .lower = s->lower,
                                     .upper = s->upper,
                                     .most_evaluations = left < length ? left : length,
                                     .tolerance = NEGLIGIBLE_GAIN / s->at.count,
                                     .first_step = s->first_step,
                                     .evaluate = evaluate,
                                     .context = s};
        lbfgs_outcome outcome;
        const pb_status status = lbfgs_minimize(&posed, s->x, &outcome, problem->job->error);
        if (status == PB_OK || status == PB_ERROR_INTERRUPTED) TRY(end_round(s));
        TRY(status);
        note_obstacle(s, outcome.diverged);
        problem->ending = problem->obstacle ? PB_ENDING_STALLED : PB_ENDING_CONVERGED;
        if (s->evaluations < s->most &&
            (before - s->best <= NEGLIGIBLE_GAIN * variance + 1e-6 * before || s->at.loss < 1e-20))
            return PB_OK;
    }
    problem->ending = PB_ENDING_CAPPED;
    return PB_OK;
}

static pb_status prepare(search *s)
{
    const fit *problem = s->problem;
    const setting *job = problem->job;
    const size_t count = problem->unknown_count;
    s->count = count + problem->segment_count * job->states.length;
    double **vectors[] = {&s->base_values, &s->base_starts, &s->scales,  &s->lower,
                          &s->upper,       &s->x,           &s->changes, &s->unrestored};
    for (size_t i = 0; i < sizeof vectors / sizeof *vectors; i++)
        *vectors[i] = ARENA_ZEROED(&s->memory, double, s->count);

    s->offsets = ARENA_ZEROED(&s->memory, size_t, problem->trial_count + 1);
    s->gathered =
        ARENA_ARRAY(&s->memory, double, problem->trial_count *(SCORE_LENGTH + count) + s->count);
    if (s->memory.failed) return error_no_memory(job->error);
    for (size_t i = 0; i < problem->trial_count; i++)
        s->offsets[i + 1] = s->offsets[i] + SCORE_LENGTH + count +
                            problem->trials[i].segment_count * job->states.length;
    for (size_t i = count; i < s->count; i++) {
        s->lower[i] = -INFINITY;
        s->upper[i] = INFINITY;
    }
    return tapes_new(problem->job);
}

pb_status quasi_newton_minimize(fit *problem, bool *is_idle)
{
    const long asked = problem->job->options.iterations;
    search s = {.problem = problem, .most = asked ? asked : DEFAULT_ITERATIONS};
    s.has_probes = !problem->job->has_other_states ||
                   (problem->job->states.length && !problem->segments->is_fixed);
    pb_status status = prepare(&s);
    if (status == PB_OK) status = run_rounds(&s, is_idle);
    tapes_free(problem->job);
    arena_free(&s.memory);
    return status;
}
