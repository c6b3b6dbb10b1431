#include "src/jobs/identify/gradient.h"

#include "src/base/memory.h"
#include "src/jobs/identify/cost.h"
#include "src/jobs/identify/shooting.h"
#include "src/jobs/identify/unknowns.h"

pb_status tapes_new(setting *job)
{
    const size_t count = job->states.count + job->parameters.count;
    pb_field *wanted = ARENA_ARRAY(&job->memory, pb_field, count);
    TRY(check_memory(job));
    for (size_t i = 0; i < count; i++)
        wanted[i] = i < job->states.count ? job->states.items[i].field
                                          : job->parameters.items[i - job->states.count].field;
    const pb_tape_options options = {.size = sizeof options,
                                     .memory = memory_for_tapes() / (size_t)job->worker_count,
                                     .wrt = wanted,
                                     .wrt_count = count};
    for (worker *w = job->workers; w < job->workers + job->worker_count; w++)
        if (!(w->tape = pb_tape_new(w->sim, &options, job->error))) return PB_ERROR_MEMORY;
    return PB_OK;
}

void tapes_free(setting *job)
{
    for (worker *w = job->workers; w < job->workers + job->worker_count; w++) {
        pb_tape_free(w->tape);
        w->tape = NULL;
    }
}

static double random_sign(random_stream *signs)
{
    return random_bits(signs) >> 63 ? 1 : -1;
}

static pb_status add_cotangent(const field_pack *pack, worker *w, const double *cotangent)
{
    for (const packed_field *f = pack->items; f < pack->items + pack->count; f++)
        TRY(pb_grad_add(w->tape, f->field, cotangent + f->offset, f->info->length, &w->error));
    return PB_OK;
}

static pb_status read_gradient(const field_pack *pack, worker *w, double *gradient)
{
    for (const packed_field *f = pack->items; f < pack->items + pack->count; f++)
        TRY(pb_grad_get(w->tape, f->field, gradient + f->offset, f->info->length, &w->error));
    return PB_OK;
}

// Shares a row's cotangent between its step and the one before.
static void seed_row(const setting *job, worker *w, const trial *t, const double *simulated,
                     size_t row, random_stream *signs)
{
    const double lag = t->row_lags[row];
    for (const channel *c = job->channels; c < job->channels + job->channel_count; c++) {
        vec3 residual;
        if (!residual_at(job, t, simulated, row, c, &residual)) continue;
        const double share = robust_at(job->options.loss, scaled_square(c, residual)).weight;
        const double weight = sqrt(c->is_cloud ? share * c->point_count : share) / c->noise;
        residual *= weight;
        for (size_t k = 0; signs && k < channel_height(c); k++) residual[k] = random_sign(signs);
        const wide bar =
            weight * (c->is_turn
                          ? turn_cotangent(simulated + row * job->row_width + c->column, residual)
                          : residual);
        const double *slopes = c->is_cloud ? w->slopes[row * job->row_width + c->column] : NULL;
        for (size_t k = 0; k < (slopes ? c->entry.info->length : channel_width(c)); k++) {
            const double own = slopes ? bar[0] * slopes[k] : bar[k];
            w->observed[c->place + k] += (1 - lag) * own;
            w->earlier[c->place + k] += lag * own;
        }
    }
}

static pb_status seed_gap(const setting *job, worker *w, const segment *part, const attempt *motion,
                          random_stream *signs, double *next_bar)
{
    const chart *space = &job->space;
    double *gap = w->earlier, *end_bar = w->observed;
    gap_after(job, part, motion, gap);
    for (size_t k = 0; k < space->size; k++) {
        const double weight = part->owner->gap_weights[k];
        gap[k] = weight * (signs ? random_sign(signs) : weight * gap[k]);
    }
    const double *end = state_at(job, motion->ends, part->index),
                 *next = state_at(job, motion->starts, part->index + 1);
    for (size_t i = 0; i < space->length; i += space->is_turn[i] ? 4 : 1) {
        const double *bar = gap + space->coordinates[i];
        if (space->is_turn[i]) {
            wide_store(end_bar + i, turn_cotangent(end + i, vec3_load(bar)));
            wide_store(next_bar + i, turn_cotangent(next + i, -vec3_load(bar)));
        } else {
            end_bar[i] = *bar;
            next_bar[i] = -*bar;
        }
    }
    return add_cotangent(&job->states, w, end_bar);
}

static pb_status read_unknowns(const fit *problem, worker *w, const double *values,
                               double *gradient)
{
    double *by_entry = ARENA_ARRAY(&w->memory, double, problem->job->parameters.length);
    if (!by_entry) return error_no_memory(&w->error);
    TRY(read_gradient(&problem->job->parameters, w, by_entry));
    for (size_t i = 0; i < problem->unknown_count; i++) {
        const unknown *u = &problem->unknowns[i];
        gradient[i] = 0;
        for (size_t k = 0; k < u->entries.count; k++)
            gradient[i] += unknown_slope(u, values[i]) * by_entry[u->places[k]];
    }
    return PB_OK;
}

// The worker's `observed` and `earlier` hold cotangents here.
pb_status segment_back(const fit *problem, worker *w, const segment *part, bool is_next,
                       random_stream *signs, double *gradient)
{
    const setting *job = problem->job;
    const trial *t = part->owner;
    const attempt *motion = is_next ? &t->next : &t->now;
    double *start_bar = gradient + problem->unknown_count,
           *next_bar = start_bar + job->states.length;
    const size_t bytes = sizeof(double) * job->observed.length;
    pb_tape_rewind(w->tape);
    memset(next_bar, 0, sizeof(double) * job->states.length);
    if (!is_last_segment(part)) TRY(seed_gap(job, w, part, motion, signs, next_bar));
    memset(w->earlier, 0, bytes);
    bool is_owed = false;
    size_t row = part->end_row;
    for (long step = part->end_step;; step--) {
        if (is_owed || (row > part->first_row && t->row_steps[row - 1] == step)) {
            memcpy(w->observed, w->earlier, bytes);
            memset(w->earlier, 0, bytes);
            for (is_owed = false; row > part->first_row && t->row_steps[row - 1] == step; row--) {
                seed_row(job, w, t, motion->simulated, row - 1, signs);
                is_owed |= t->row_lags[row - 1] > 0;
            }
            TRY(add_cotangent(&job->observed, w, w->observed));
        }
        if (step == part->first_step) break;
        if (job->has_other_states && worker_should_stop(problem->job, w))
            return error_set(&w->error, PB_ERROR_INTERRUPTED, "interrupted");
        TRY(pb_step_back(w->tape, &w->error));
    }
    TRY(read_gradient(&job->states, w, start_bar));
    return read_unknowns(problem, w, is_next ? problem->next_values : problem->values, gradient);
}
