// The HTML report of a fit.
#include "src/io/trajectory.h"
#include "src/jobs/ending.h"
#include "src/jobs/identify/remark.h"
#include "src/jobs/identify/replays.h"
#include "src/jobs/identify/summary.h"
#include "src/jobs/report/page.h"

// Of the fitted trials, and of those held out. More get replays while their states are few.
enum { FEWEST_REPLAYS = 4, MOST_REPLAYED_NUMBERS = 50000, MOST_SHOWN_TRIALS = 50 };
enum { MOST_SHOWN_ROWS = 1000, MOST_BULK_PLOTS = 12 }; // of estimates or channels, and of plots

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
    size_t fixed = 0;
    for (size_t i = 0; i < result->estimate_count; i++)
        fixed += isfinite(result->estimates[i]->error);
    const double before = relative_error(job, result, offsetof(pb_channel, initial_error));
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
    page_add_figure(p, (page_figure){"Iterations", (double)result->iterations,
                                     .detail = ending_name(result->ending),
                                     .tone = result->ending == PB_ENDING_CONVERGED ? TONE_PLAIN
                                                                                   : TONE_WARNING});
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
    for (size_t i = 0; i < result->estimate_count && i < MOST_SHOWN_ROWS; i++) {
        const pb_estimate *e = result->estimates[i];
        const char *remark = estimate_remark(e);
        page_add_estimate(p, (page_estimate){e->name, e->unit, e->value, e->error, e->initial,
                                             remark, remark ? TONE_WARNING : TONE_PLAIN});
    }
    if (result->estimate_count > MOST_SHOWN_ROWS)
        page_add_note(p, TONE_PLAIN, "These are the first 1000 values.");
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
    page_add_section(
        p, "Errors",
        job->has_other_states
            ? "Root mean squares, over one rollout of each whole trial."
            : "Root mean squares. The fit restarts each segment from a fitted state; open "
              "loop is one rollout of the whole trial.");
    page_add_plot(p,
                  (page_plot){"Loss", {.label = "iteration"}, {.is_log = true}, .is_wide = true});
    page_add_series(p, (page_series){"loss", (size_t)result->iterations + 1, .y = result->losses,
                                     .style = SERIES_MARKED});
    const char *held = job->options.holdout_count ? "held out" : NULL;
    page_add_table(p, NULL,
                   (const char *const[]){"channel", "unit", "before", "fitted", "open loop", held,
                                         "held out, open loop", NULL});
    for (size_t k = 0; k < result->channel_count && k < MOST_SHOWN_ROWS; k++) {
        const pb_channel *c = result->channels[k];
        const double errors[] = {c->initial_error, c->error, c->open_loop_error, c->holdout_error,
                                 c->holdout_open_loop_error};
        page_add_text_cell(p, c->name, TONE_PLAIN);
        page_add_text_cell(p, c->unit, TONE_PLAIN);
        for (int i = 0; i < (held ? 5 : 3); i++) page_add_number_cell(p, errors[i], TONE_PLAIN);
    }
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
    size_t bulk_count = 0;
    for (const channel *c = job->channels; c < job->channels + job->channel_count; c++) {
        if (!c->is_cloud && field_is_bulk(c->entry.info) && ++bulk_count > MOST_BULK_PLOTS)
            continue;
        const char *title =
            c->is_cloud ? page_format(p, "%s: distance to the clouds", c->name) : c->name;
        page_add_plot(p, (page_plot){title, .y = {.unit = c->is_turn ? NULL : channel_unit(job, c)},
                                     .is_timed = true});
        for (size_t k = c->column; k < c->column + channel_width(c); k++) {
            page_series line = {k == c->column ? "measured" : NULL,
                                t->row_count,
                                t->times,
                                t->measured + k,
                                .y_stride = job->row_width,
                                .style = SERIES_POINTS,
                                .is_muted = true};
            if (!c->is_cloud) page_add_series(p, line);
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
        numbers += t->row_count * pb_model_state_length(job->model);
        if (i < FEWEST_REPLAYS || numbers <= MOST_REPLAYED_NUMBERS)
            replays_add(p, problem, t, result);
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
