#include "src/jobs/identify/cost.h"

#include <stdlib.h>

#include "src/jobs/identify/shooting.h"
#include "src/jobs/identify/unknowns.h"

// [noise] where the losses bend. Each then has 95% of least squares' efficiency on normal noise.
#define HUBER_BEND 1.345
#define CAUCHY_BEND 2.385
#define CLIPPED_VARIANCE 0.7102 // of a standard normal number that is clipped at HUBER_BEND

// Bounds on a channel's noise over its spread, so that one which the start states can follow
// exactly does not take all the weight.
#define LEAST_LEVEL 1e-12
#define LEAST_OF_TYPICAL 0.01
enum { ROBUST_SWEEPS = 12 };

robust_terms robust_at(pb_residual_loss loss, double square)
{
    if (loss == PB_LOSS_CAUCHY) {
        const double ratio = square / (CAUCHY_BEND * CAUCHY_BEND), weight = 1 / (1 + ratio);
        return (robust_terms){CAUCHY_BEND * CAUCHY_BEND * log1p(ratio), weight,
                              (1 - ratio) * weight * weight};
    }
    if (loss == PB_LOSS_SQUARED || square <= HUBER_BEND * HUBER_BEND)
        return (robust_terms){square, 1, 1};
    const double size = sqrt(square);
    return (robust_terms){HUBER_BEND * (2 * size - HUBER_BEND), HUBER_BEND / size, 0};
}

void gap_after(const setting *job, const segment *part, const attempt *motion, double *gap)
{
    chart_subtract(&job->space, state_at(job, motion->ends, part->index),
                   state_at(job, motion->starts, part->index + 1), gap);
}

static double gap_squares(const setting *job, const trial *t, const double *end,
                          const double *start, double *gap)
{
    chart_subtract(&job->space, end, start, gap);
    double squares = 0;
    for (size_t k = 0; k < job->space.size; k++) squares += pow(t->gap_weights[k] * gap[k], 2);
    return squares;
}

double segment_cost(const setting *job, const segment *part, const attempt *motion, double *gap)
{
    const trial *t = part->owner;
    const size_t j = part->index;
    double twice = 0;
    vec3 residual;
    for (size_t row = part->first_row; row < part->end_row; row++)
        for (const channel *c = job->channels; c < job->channels + job->channel_count; c++)
            if (residual_at(job, t, motion->simulated, row, c, &residual))
                twice += (double)channel_height(c) *
                         robust_at(job->options.loss, scaled_square(c, residual)).value;
    if (j > 0)
        twice += gap_squares(job, t, state_at(job, t->now.ends, j - 1),
                             state_at(job, motion->starts, j), gap);
    if (!is_last_segment(part))
        twice += gap_squares(job, t, state_at(job, motion->ends, j),
                             state_at(job, t->now.starts, j + 1), gap);
    return twice / 2;
}

score score_trial(const setting *job, const trial *t, const attempt *motion, double *gap)
{
    score sum = {0};
    for (const channel *c = job->channels; c < job->channels + job->channel_count; c++) {
        double cost = 0, weighted = 0, squares = 0, count = 0;
        vec3 residual;
        for (size_t row = 0; row < t->row_count; row++) {
            if (!residual_at(job, t, motion->simulated, row, c, &residual)) continue;
            const double square = scaled_square(c, residual);
            const robust_terms terms = robust_at(job->options.loss, square);
            cost += terms.value / 2;
            weighted += terms.weight * terms.weight * square;
            squares += square;
            count++;
        }
        const double height = channel_mass(c), level = c->noise / c->spread;
        sum.cost += height * cost;
        sum.squares += height * weighted;
        sum.loss += height * squares * (c->is_given ? 1 : level * level);
        sum.count += height * count;
        sum.signal += height * count / (level * level);
    }
    for (size_t j = 0; j + 1 < t->segment_count; j++) {
        const double squares = gap_squares(job, t, state_at(job, motion->ends, j),
                                           state_at(job, motion->starts, j + 1), gap);
        sum.cost += squares / 2;
        sum.squares += squares;
    }
    return sum;
}

score score_total(const fit *problem, const double *parts, const size_t *offsets,
                  const double *values)
{
    score total = {.cost = priors_cost(problem, values)};
    total.squares = 2 * total.cost;
    for (size_t i = 0; i < problem->trial_count; i++) {
        score part;
        memcpy(&part, parts + (offsets ? offsets[i] : SCORE_LENGTH * i), sizeof part);
        total =
            (score){total.cost + part.cost, total.loss + part.loss, total.squares + part.squares,
                    total.count + part.count, total.signal + part.signal};
    }
    total.loss /= total.count;
    if (!isfinite(total.cost)) total.cost = INFINITY;
    return total;
}

pb_status score_all(const fit *problem, bool is_next, bool has_failed, score *total)
{
    setting *job = problem->job;
    const arena_mark mark = arena_position(&job->memory);
    double *parts = new_numbers(job, SCORE_LENGTH * problem->trial_count),
           *gap = new_numbers(job, job->space.size);
    TRY(check_memory(job));
    const team_share own = own_trials(problem);
    for (size_t i = own.first; i < own.end; i++) {
        const trial *t = &problem->trials[i];
        const score part = has_failed ? (score){.cost = INFINITY}
                                      : score_trial(job, t, is_next ? &t->next : &t->now, gap);
        memcpy(parts + SCORE_LENGTH * i, &part, sizeof part);
    }
    TRY(gather_trials(problem, parts, SCORE_LENGTH, NULL));
    *total = score_total(problem, parts, NULL, is_next ? problem->next_values : problem->values);
    arena_rewind(&job->memory, mark);
    return PB_OK;
}

static int by_size(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// The median of the channels' noise over their spread.
static double typical_level(const setting *job, double *levels)
{
    for (size_t i = 0; i < job->channel_count; i++)
        levels[i] = job->channels[i].noise / job->channels[i].spread;
    qsort(levels, job->channel_count, sizeof *levels, by_size);
    return clamp(levels[job->channel_count / 2], LEAST_LEVEL, 1);
}

// The root mean square. Under a robust loss it is one sweep toward Huber's scale, in which a
// residual counts for no more than the bend.
static pb_status estimate_noise(const fit *problem, double *sums)
{
    const setting *job = problem->job;
    const bool is_robust = job->options.loss != PB_LOSS_SQUARED;
    const double most = is_robust ? HUBER_BEND * HUBER_BEND : INFINITY;
    const size_t width = 2 * job->channel_count;
    const team_share own = own_trials(problem);
    memset(sums, 0, sizeof *sums * width * problem->trial_count);
    for (size_t i = own.first; i < own.end; i++)
        for (size_t row = 0; row < problem->trials[i].row_count; row++)
            for (size_t k = 0; k < job->channel_count; k++) {
                vec3 residual;
                if (!residual_at(job, &problem->trials[i], problem->trials[i].now.simulated, row,
                                 &job->channels[k], &residual))
                    continue;
                sums[i * width + 2 * k] +=
                    smaller(scaled_square(&job->channels[k], residual), most);
                sums[i * width + 2 * k + 1]++;
            }
    TRY(gather_trials(problem, sums, width, NULL));
    for (size_t i = 1; i < problem->trial_count; i++)
        for (size_t k = 0; k < width; k++) sums[k] += sums[i * width + k];
    for (size_t k = 0; k < job->channel_count; k++) {
        channel *c = &job->channels[k];
        const double variance = sums[2 * k] / sums[2 * k + 1] / (is_robust ? CLIPPED_VARIANCE : 1);
        if (!c->is_given) c->noise = larger(c->noise * sqrt(variance), LEAST_LEVEL * c->spread);
    }
    return PB_OK;
}

// A gap counts as measurements of the state do. What is not measured is taken to be as noisy, for
// its range, as the typical channel. A turn's three coordinates are weighted alike.
static void weigh_gaps(const setting *job, const trial *t, double level)
{
    const double root = sqrt(job->options.continuity > 0 ? job->options.continuity : 1);
    const chart *space = &job->space;
    for (size_t i = 0; i < space->length; i += space->is_turn[i] ? 4 : 1) {
        const size_t first = space->coordinates[i], count = space->is_turn[i] ? 3 : 1;
        double noise = 0;
        for (size_t k = first; k < first + count; k++)
            noise = larger(noise, level * t->state_ranges[k]);
        for (size_t k = first; k < first + count; k++) t->gap_weights[k] = root / noise;
    }
    for (const channel *c = job->channels; c < job->channels + job->channel_count; c++)
        for (size_t k = 0; k < channel_height(c) && c->place < space->length; k++)
            t->gap_weights[space->coordinates[c->place] + k] = root / c->noise;
}

pb_status update_weights(const fit *problem)
{
    setting *job = problem->job;
    const arena_mark mark = arena_position(&job->memory);
    double *sums = new_numbers(job, 2 * job->channel_count * problem->trial_count);
    TRY(check_memory(job));
    const int sweeps = !problem->estimates_noise              ? 0
                       : job->options.loss == PB_LOSS_SQUARED ? 1
                                                              : ROBUST_SWEEPS;
    for (int sweep = 0; sweep < sweeps; sweep++) TRY(estimate_noise(problem, sums));
    const double level = typical_level(job, sums);
    for (channel *c = job->channels; sweeps && c < job->channels + job->channel_count; c++)
        if (!c->is_given) c->noise = larger(c->noise, LEAST_OF_TYPICAL * level * c->spread);
    for (size_t i = 0; i < problem->trial_count; i++) weigh_gaps(job, &problem->trials[i], level);
    arena_rewind(&job->memory, mark);
    return PB_OK;
}

void accept_next(fit *problem)
{
    const team_share own = own_trials(problem);
    for (trial *t = problem->trials + own.first; t < problem->trials + own.end; t++) {
        const attempt spare = t->now;
        t->now = t->next;
        t->next = spare;
    }
    numbers_copy(problem->values, problem->next_values, problem->unknown_count);
}
