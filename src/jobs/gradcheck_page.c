#include "src/jobs/gradcheck_page.h"

#include <math.h>

#include "src/io/trajectory.h"
#include "src/jobs/cautions.h"
#include "src/jobs/report/page.h"
#include "src/jobs/states.h"
#include "src/jobs/verdicts.h"

enum { MOST_REPLAYED_ROWS = 2000 };

static const page_tone verdict_tones[VERDICT_COUNT] = {[PB_VERDICT_RIGHT] = TONE_GOOD,
                                                       [PB_VERDICT_NON_SMOOTH] = TONE_WARNING,
                                                       [PB_VERDICT_WRONG] = TONE_BAD};

static page_tone tone_beyond(double value, double limit)
{
    return value > limit ? TONE_WARNING : TONE_PLAIN;
}

static void add_summary(page *p, const experiment *test, const pb_gradcheck_result *report)
{
    const size_t wrong = rows_with_verdict(report, PB_VERDICT_WRONG);
    const size_t right = rows_with_verdict(report, PB_VERDICT_RIGHT);
    page_add_figure(
        p, (page_figure){test->options.each_entry ? "Entries right" : "Fields right", (double)right,
                         .detail = page_format(p, "%zu with no effect",
                                               rows_with_verdict(report, PB_VERDICT_NO_EFFECT)),
                         .tone = right && !wrong ? TONE_GOOD : TONE_PLAIN});
    page_add_figure(
        p, (page_figure){"Wrong", (double)wrong,
                         .detail = page_format(p, "%zu non-smooth",
                                               rows_with_verdict(report, PB_VERDICT_NON_SMOOTH)),
                         .tone = wrong ? TONE_BAD : TONE_PLAIN});
    const double change = report->substep_change;
    page_add_figure(
        p, (page_figure){"Change at half the substep",
                         .text = isnan(change) ? "none" : page_format(p, "%.1f", 100 * change),
                         .unit = isnan(change) ? NULL : "%",
                         .tone = tone_beyond(change, TRUSTED_CHANGE)});
    page_add_figure(p, (page_figure){"Growth of the adjoint", report->adjoint_growth, .unit = "×",
                                     .tone = tone_beyond(report->adjoint_growth, TRUSTED_GROWTH)});
    page_add_figure(
        p,
        (page_figure){"Rollout and gradient", 1e3 * report->gradient_seconds, .unit = "ms",
                      .detail = page_format(p, "%.1f rollouts' time",
                                            report->gradient_seconds / report->rollout_seconds)});
    for (size_t i = 0; i < report->caution_count; i++)
        page_add_note(p, TONE_WARNING, report->cautions[i]);
    for (size_t i = 0; i < report->warning_count; i++)
        page_add_note(p, TONE_WARNING, page_format(p, "Warning: %s.", report->warnings[i]));
    if (right && !wrong && !report->caution_count && !report->warning_count)
        page_add_note(p, TONE_GOOD,
                      "Differences agree with the gradient wherever they can judge it. It holds "
                      "when the substep is halved, and does not blow up over time.");
}

// The rollout's states and inputs as rows, and its parameters.
static pb_status record_motion(experiment *test, const pb_model *model, pb_rollout_options rollout,
                               pb_motion *motion)
{
    rollout.every = 1 + (rollout.steps - 1) / MOST_REPLAYED_ROWS;
    const size_t rows = (size_t)(rollout.steps / rollout.every) + 1, count = rollout.value_count;
    pb_values *values = arena_copy(&test->memory, rollout.values, count * sizeof *values);
    pb_buffer *observed = ARENA_ARRAY(&test->memory, pb_buffer, count);
    rollout.observe = observed;
    rollout.observe_count = 0;
    for (size_t i = 0; i < count && !test->memory.failed; i++) {
        if (!field_is_filmed(test->variables[i].info)) continue;
        const size_t length = rows * test->variables[i].info->length;
        double *data = ARENA_ARRAY(&test->memory, double, length);
        observed[rollout.observe_count++] = (pb_buffer){values[i].field, data, length};
        values[i] = (pb_values){values[i].field, data, length};
    }
    if (test->memory.failed) return error_no_memory(test->error);
    motion->row_count = rows;
    motion->interval = (double)rollout.every * pb_model_timestep(test->model);
    motion->values = values;
    motion->value_count = count;
    pb_batch *batch = pb_batch_new(model, test->error);
    const pb_status status = batch ? pb_rollout(batch, &rollout, test->error) : test->error->status;
    pb_batch_free(batch);
    return status;
}

// Where there is a caution, the finer motion shows how far the two part.
static pb_status add_replay(page *p, experiment *test, const refinement *finer, bool shows_finer)
{
    pb_motion motions[2] = {{.name = "half the substep"}, {.name = "checked"}};
    if (shows_finer) TRY(record_motion(test, finer->model, finer->rollout, &motions[0]));
    TRY(record_motion(test, test->model, test->rollout, &motions[1]));
    page_add_replay(p, test->model, motions + !shows_finer, 1 + shows_finer);
    return PB_OK;
}

static void add_norms(page *p, const experiment *test, const pb_gradcheck_result *report)
{
    page_add_section(p, "The adjoint over time",
                     "How strongly the final state depends on the state at each time. Read it from "
                     "the right: a steady climb is chaos or instability, and a jump is an impact.");
    page_add_plot(p, (page_plot){.y = {"norm, relative to the last", .is_log = true},
                                 .is_timed = true,
                                 .is_wide = true});
    page_add_series(p,
                    (page_series){"adjoint", (size_t)report->steps + 1, .y = report->adjoint_norms,
                                  .interval = pb_model_timestep(test->model)});
}

static const char *row_name(experiment *test, const pb_gradcheck_row *row, bool names_entry)
{
    const pb_field_info *info = pb_model_field_info(test->model, row->field);
    return names_entry && row->entry >= 0
               ? trajectory_entry_name(&test->memory, info, (size_t)row->entry)
               : info->name;
}

static void add_verdicts(page *p, experiment *test, const pb_gradcheck_result *report)
{
    const bool each_entry = test->options.each_entry;
    page_add_section(p, "Verdicts",
                     "Each row shows the comparison behind its verdict, in one value or along a "
                     "random direction. Errors and steps are relative.");
    page_add_table(p, NULL,
                   (const char *const[]){each_entry ? "entry" : "field", "values", "verdict",
                                         "gradient", "differences", "error", "step",
                                         "change at half the substep [%]", NULL});
    for (int verdict = VERDICT_COUNT; verdict-- > 0;)
        for (size_t i = 0; i < report->row_count; i++) {
            const pb_gradcheck_row *row = report->rows[i];
            if ((int)row->verdict != verdict) continue;
            const bool has_slope = row_has_slope(row);
            page_add_text_cell(p, row_name(test, row, each_entry || verdict == PB_VERDICT_WRONG),
                               TONE_PLAIN);
            page_add_number_cell(p, (double)row_value_count(row), TONE_PLAIN);
            page_add_text_cell(p, verdict_name(row->verdict), verdict_tones[verdict]);
            page_add_number_cell(p, verdict != PB_VERDICT_NO_EFFECT ? row->gradient : NAN,
                                 TONE_PLAIN);
            page_add_number_cell(p, has_slope ? row->difference : NAN, TONE_PLAIN);
            page_add_number_cell(p, has_slope ? row->error : NAN, TONE_PLAIN);
            page_add_number_cell(p, has_slope ? row->step_size : NAN, TONE_PLAIN);
            page_add_number_cell(p, 100 * row->substep_change,
                                 tone_beyond(row->substep_change, TRUSTED_FIELD_CHANGE));
        }
}

static void add_curves(page *p, experiment *test, const error_curve *curves)
{
    double steps[RUNG_COUNT];
    for (int k = 0; k < RUNG_COUNT; k++) steps[k] = rung_step(k);
    bool has_section = false;
    for (int verdict = VERDICT_COUNT; verdict-- > 0;)
        for (const error_curve *c = curves; c < curves + test->options.wrt_count; c++) {
            if (!c->row || (int)c->row->verdict != verdict) continue;
            if (!has_section)
                page_add_section(
                    p, "Error against step size",
                    "A right gradient gives a V: long steps feel the loss's curvature, "
                    "and short ones its round-off. A wrong one gives a flat floor.");
            has_section = true;
            const char *name = row_name(test, c->row, test->options.each_entry);
            if (name && verdict != PB_VERDICT_RIGHT)
                name = page_format(p, "%s (%s)", name, verdict_name(c->row->verdict));
            page_add_plot(p, (page_plot){name, .x = {"step", .is_log = true},
                                         .y = {"error", .is_log = true}});
            page_add_series(
                p, (page_series){"error", RUNG_COUNT, steps, c->errors, .style = SERIES_MARKED});
        }
}

static pb_status fill(page *p, experiment *test, const refinement *finer,
                      const pb_gradcheck_result *report, const error_curve *curves)
{
    add_summary(p, test, report);
    TRY(add_replay(p, test, finer, report->caution_count && !finer->failure));
    add_norms(p, test, report);
    add_verdicts(p, test, report);
    add_curves(p, test, curves);
    if (test->memory.failed) return error_no_memory(test->error);
    return page_save(p, test->options.report, test->error);
}

pb_status gradcheck_page_save(experiment *test, const refinement *finer,
                              const pb_gradcheck_result *report, const error_curve *curves)
{
    const char *subtitle = arena_format(
        &test->memory, "The gradient of a random loss over %ld step%s, against finite differences",
        report->steps, report->steps == 1 ? "" : "s");
    page *p = page_new("gradcheck", pb_model_name(test->model), subtitle);
    const pb_status status = fill(p, test, finer, report, curves);
    page_free(p);
    return status;
}
