// The HTML report of a fit.
#include "src/jobs/identify/remark.h"
#include "src/jobs/identify/shooting.h"
#include "src/jobs/identify/summary.h"
#include "src/jobs/identify/unknowns.h"
#include "src/jobs/report/page.h"

// Of the fitted trials, and of those held out. More get replays while their states are few.
enum { FEWEST_REPLAYS = 4, MOST_REPLAYED_NUMBERS = 50000, MOST_SHOWN_TRIALS = 50 };

static const char *file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

// The root mean square over the channels of an error over the channel's spread [%].
static double relative_error(const setting *job, const pb_identify_result *result, size_t member)
{
    double squares = 0, count = 0;
    for (size_t k = 0; k < result->channel_count; k++) {
        const double error = *(const double *)((const char *)result->channels[k] + member);
        if (isnan(error)) continue;
        squares += pow(error / job->channels[k].spread, 2);
        count += (double)channel_height(&job->channels[k]);
    }
    return 100 * sqrt(squares / count);
}

static const char *percentage(page *p, double value)
{
    return page_format(p, value < 10 ? "%.2g%%" : "%.0f%%", value);
}

static void add_headlines(page *p, const setting *job, const pb_identify_result *result)
{
    static const char *const endings[] = {"converged", "stalled", "reached the cap", "interrupted"};
    size_t fixed = 0;
    for (size_t i = 0; i < result->estimate_count; i++)
        fixed += isfinite(result->estimates[i]->error);
    const double before = relative_error(job, result, offsetof(pb_channel, start_error));
    const double after = relative_error(job, result, offsetof(pb_channel, error));
    const double held_out = relative_error(job, result, offsetof(pb_channel, holdout_error));
    page_add_figure(p, (page_figure){"Error of the fit", .text = percentage(p, after),
                                     .detail = page_format(p, "of the channels' spread, from %s",
                                                           percentage(p, before))});
    if (job->options.holdout_count)
        page_add_figure(p,
                        (page_figure){"Error on held-out trials", .text = percentage(p, held_out),
                                      .detail = "with only their start states fitted"});
    page_add_figure(
        p, (page_figure){"Unknowns", (double)result->estimate_count,
                         .detail = result->covariance
                                       ? page_format(p, "%zu of them fixed one by one", fixed)
                                       : NULL});
    page_add_figure(
        p,
        (page_figure){"Iterations", (double)result->iterations, .detail = endings[result->ending],
                      .tone = result->ending == PB_FIT_CONVERGED ? TONE_PLAIN : TONE_WARNING});
    for (size_t i = 0; i < result->note_count; i++)
        page_add_note(p, TONE_WARNING, result->notes[i]);
    for (size_t i = 0; i < result->warning_count; i++)
        page_add_note(p, TONE_PLAIN, result->warnings[i]);
}

static void add_values(page *p, const pb_identify_result *result)
{
    page_add_section(p, "Values",
                     "Each with its standard error, and the value that it started from.");
    page_add_estimates(p, NULL);
    for (size_t i = 0; i < result->estimate_count; i++) {
        const pb_estimate *e = result->estimates[i];
        const char *remark = estimate_remark(e);
        page_add_estimate(p, (page_estimate){e->name, e->unit, e->value, e->error, e->start, remark,
                                             remark ? TONE_WARNING : TONE_PLAIN});
    }
}

// Of the estimates that the data fix.
static pb_status add_correlations(page *p, setting *job, const pb_identify_result *result)
{
    const size_t count = result->correlations ? result->estimate_count : 0;
    const char **names = ARENA_ARRAY(&job->memory, const char *, count);
    double *entries = new_numbers(job, count * count), *next = entries;
    TRY(check_memory(job));
    size_t fixed = 0;
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(result->estimates[i]->error)) continue;
        names[fixed++] = result->estimates[i]->name;
        for (size_t k = 0; k < count; k++)
            if (isfinite(result->estimates[k]->error))
                *next++ = result->correlations[i * count + k];
    }
    if (fixed > 1) page_add_matrix(p, "Correlations", names, entries, fixed);
    return PB_OK;
}

static void add_errors(page *p, const setting *job, const pb_identify_result *result)
{
    page_add_section(p, "Errors",
                     "Root mean squares. The fit restarts each segment from a fitted state; open "
                     "loop is one rollout of the whole trial.");
    page_add_plot(p,
                  (page_plot){"Loss", {.label = "iteration"}, {.is_log = true}, .is_wide = true});
    page_add_series(p, (page_series){"loss", (size_t)result->iterations + 1, .y = result->losses,
                                     .style = SERIES_MARKED});
    const char *held = job->options.holdout_count ? "held out" : NULL;
    page_add_table(p, NULL,
                   (const char *const[]){"channel", "unit", "before", "fitted", "open loop", held,
                                         "held out, open loop", NULL});
    for (size_t k = 0; k < result->channel_count; k++) {
        const pb_channel *c = result->channels[k];
        const double errors[] = {c->start_error, c->error, c->open_loop_error, c->holdout_error,
                                 c->holdout_open_loop_error};
        page_add_text_cell(p, c->name, TONE_PLAIN);
        page_add_text_cell(p, c->unit, TONE_PLAIN);
        for (int i = 0; i < (held ? 5 : 3); i++) page_add_number_cell(p, errors[i], TONE_PLAIN);
    }
}

typedef struct {
    const setting *job;
    const worker *w;
    const trial *owner;
    double *rows; // each field's rows together, as a motion has them
} recorder;

static double *recorded(const recorder *r, const packed_field *f, size_t offset, size_t row)
{
    return r->rows + (offset + f->offset) * r->owner->row_count + row * f->info->length;
}

static pb_status record_row(void *context, size_t row)
{
    const recorder *r = context;
    const field_pack *states = &r->job->states, *inputs = &r->job->inputs;
    for (const packed_field *f = states->items; f < states->items + states->count; f++)
        numbers_copy(recorded(r, f, 0, row), r->w->observed + f->offset, f->info->length);
    for (const packed_field *f = inputs->items; f < inputs->items + inputs->count; f++)
        numbers_copy(recorded(r, f, states->length, row), r->w->inputs + f->offset,
                     f->info->length);
    return PB_OK;
}

// Puts the measured entries of the state in place of the simulated ones. False if there are none.
static bool overlay_measured(const recorder *r)
{
    bool has_any = false;
    for (const channel *c = r->job->channels; c < r->job->channels + r->job->channel_count; c++) {
        const packed_field *f = pack_find(&r->job->states, c->entry.field);
        for (size_t row = 0; f && row < r->owner->row_count; row++) {
            const double *cell = r->owner->measured + row * r->job->row_width + c->column;
            if (!isnan(*cell))
                numbers_copy(recorded(r, f, 0, row) + c->entry.index, cell, channel_width(c));
        }
        has_any |= f != NULL;
    }
    return has_any;
}

// A trial by its segments or as a whole, with the fit's `parameters`. Rows after a failure are NaN.
static pb_motion record_motion(const fit *problem, trial *t, const char *name, bool is_whole,
                               const pb_identify_result *result)
{
    setting *job = problem->job;
    worker *w = job->workers;
    const size_t length = t->row_count * (job->states.length + job->inputs.length);
    recorder r = {job, w, t, new_numbers(job, length)};
    pb_values *values = ARENA_ARRAY(&job->memory, pb_values,
                                    job->states.count + job->inputs.count + result->value_count);
    const double *parameters =
        arena_copy(&job->memory, problem->parameters, sizeof(double) * job->parameters.length);
    if (!r.rows || !values || !parameters) return (pb_motion){0};
    for (size_t i = 0; i < length; i++) r.rows[i] = NAN;
    const segment whole = whole_trial(t);
    for (size_t j = 0; j < (is_whole ? 1 : t->segment_count); j++) {
        arena_clear(&w->memory);
        (void)shoot(problem, w, is_whole ? &whole : &t->segments[j],
                    &(attempt){t->now.starts, t->next.ends, t->next.simulated},
                    &(follower){.sampled = record_row, .context = &r});
    }
    if (!is_whole && !overlay_measured(&r)) return (pb_motion){0};
    size_t count = 0;
    for (const packed_field *f = job->states.items; f < job->states.items + job->states.count; f++)
        values[count++] =
            (pb_values){f->field, recorded(&r, f, 0, 0), t->row_count * f->info->length};
    for (const packed_field *f = job->inputs.items; f < job->inputs.items + job->inputs.count; f++)
        values[count++] = (pb_values){f->field, recorded(&r, f, job->states.length, 0),
                                      t->row_count * f->info->length};
    for (size_t i = 0; i < result->value_count; i++) {
        values[count] = result->values[i];
        if (i < job->parameters.count)
            values[count].data = parameters + job->parameters.items[i].offset;
        count++;
    }
    return (pb_motion){.name = name,
                       .row_count = t->row_count,
                       .times = t->times,
                       .values = values,
                       .value_count = count};
}

static void add_replay(page *p, const fit *problem, trial *t, const pb_identify_result *result)
{
    const setting *job = problem->job;
    pb_motion motions[3];
    for (size_t i = 0; i < problem->unknown_count; i++)
        problem->next_values[i] = problem->unknowns[i].start;
    unknowns_apply(problem, problem->next_values);
    motions[0] = record_motion(problem, t, "before", true, result);
    unknowns_apply(problem, problem->values);
    motions[1] = record_motion(problem, t, "measured", false, result);
    const size_t count = motions[1].row_count ? 3 : 2;
    motions[count - 1] = record_motion(problem, t, "fitted", true, result);
    if (!job->memory.failed) page_add_replay(p, job->model, motions, count);
}

// q and -q are one orientation, and the plots should show that.
static const double *aligned_with_measured(setting *job, const trial *t, const double *simulated)
{
    double *rows =
        arena_copy(&job->memory, simulated, sizeof *rows * t->row_count * job->row_width);
    for (const channel *c = job->channels; rows && c < job->channels + job->channel_count; c++)
        for (size_t at = c->column; c->is_turn && at < t->row_count * job->row_width;
             at += job->row_width)
            if (wide_sum(wide_load(rows + at) * wide_load(t->measured + at)) < 0)
                wide_store(rows + at, -wide_load(rows + at));
    return rows ? rows : simulated;
}

static void add_channel_plots(page *p, setting *job, const trial *t)
{
    const double *fitted = aligned_with_measured(job, t, t->now.simulated),
                 *open_loop = aligned_with_measured(job, t, t->open_loop);
    for (const channel *c = job->channels; c < job->channels + job->channel_count; c++) {
        page_add_plot(p,
                      (page_plot){c->name, .y = {.unit = c->is_turn ? NULL : c->entry.info->unit},
                                  .is_timed = true});
        for (size_t k = c->column; k < c->column + channel_width(c); k++) {
            page_series line = {k == c->column ? "measured" : NULL,
                                t->row_count,
                                t->times,
                                t->measured + k,
                                .y_stride = job->row_width,
                                .style = SERIES_POINTS,
                                .is_muted = true};
            page_add_series(p, line);
            line =
                (page_series){c->is_turn ? page_format(p, "%c", "wxyz"[k - c->column]) : "fitted",
                              t->row_count, t->times, fitted + k, .y_stride = job->row_width};
            page_add_series(p, line);
            line = (page_series){k == c->column ? "open loop" : NULL,
                                 t->row_count,
                                 t->times,
                                 open_loop + k,
                                 .y_stride = job->row_width,
                                 .style = SERIES_DASHED,
                                 .shares_color = c->is_turn};
            if (t->segment_count > 1) page_add_series(p, line);
        }
    }
}

static void add_trials(page *p, const fit *problem, const fit *shown,
                       const pb_identify_result *result)
{
    setting *job = problem->job;
    for (size_t i = 0, numbers = 0; i < shown->trial_count && i < MOST_SHOWN_TRIALS; i++) {
        trial *t = &shown->trials[i];
        if (result->trial_count > 1)
            page_add_choice(p, page_format(p, "%s%s", file_name(t->name),
                                           shown == problem ? "" : " (held out)"));
        numbers += t->row_count * job->states.length;
        if (i < FEWEST_REPLAYS || numbers <= MOST_REPLAYED_NUMBERS)
            add_replay(p, problem, t, result);
        else
            page_add_note(p, TONE_PLAIN, "To keep the file small, this trial has no replay.");
        add_channel_plots(p, job, t);
    }
}

pb_status write_report(const fit *problem, const fit *held_out, const pb_identify_result *result)
{
    setting *job = problem->job;
    const char *subtitle =
        arena_format(&job->memory, "Fitted to %zu %s, with %zu held out", problem->trial_count,
                     problem->trial_count == 1 ? "trial" : "trials", held_out->trial_count);
    page *p = page_new("identify", pb_model_name(job->model), subtitle);
    add_headlines(p, job, result);
    add_values(p, result);
    pb_status status = add_correlations(p, job, result);
    page_add_section(
        p, "Measured against simulated",
        problem->trial_count > MOST_SHOWN_TRIALS || held_out->trial_count > MOST_SHOWN_TRIALS
            ? "The first 50 trials of each kind. The replay runs open loop, with the start values "
              "and with the fitted ones."
            : "The replay runs open loop, with the start values and with the fitted ones.");
    add_trials(p, problem, problem, result);
    add_trials(p, problem, held_out, result);
    add_errors(p, job, result);
    if (status == PB_OK) status = check_memory(job);
    if (status == PB_OK) status = page_save(p, job->options.report, job->error);
    page_free(p);
    return status;
}
