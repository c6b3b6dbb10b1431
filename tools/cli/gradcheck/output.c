#include "tools/cli/gradcheck/output.h"

#include <math.h>

#include "src/io/trajectory.h"
#include "src/jobs/verdicts.h"
#include "tools/cli/json.h"
#include "tools/cli/table.h"

enum { SHOWN_PARTS = 5, LINE_WIDTH = 100 };

static const pb_verdict listed_order[VERDICT_COUNT] = {PB_VERDICT_RIGHT, PB_VERDICT_NO_EFFECT,
                                                       PB_VERDICT_NON_SMOOTH, PB_VERDICT_WRONG};

// NULL where the row has no one entry. The caller checks the arena.
static const char *entry_name(scene *loaded, const pb_gradcheck_row *row)
{
    if (row->entry < 0) return NULL;
    return trajectory_entry_name(&loaded->memory, pb_model_field_info(loaded->model, row->field),
                                 (size_t)row->entry);
}

// Where a row that is not clean went astray, and how its differences were taken.
static void add_note(table *grid, const pb_gradcheck_row *row, const char *entry)
{
    const bool astray = row->verdict >= PB_VERDICT_NON_SMOOTH;
    char share[48] = "", step[48] = "";
    if (row->verdict == PB_VERDICT_NON_SMOOTH && row_value_count(row) > 1)
        (void)snprintf(share, sizeof share, "%zu of %zu", row->counts[PB_VERDICT_NON_SMOOTH],
                       row_value_count(row));
    if (astray && row->step >= 0) (void)snprintf(step, sizeof step, "step %ld", row->step);
    const char *const parts[] = {
        share, astray && entry ? entry : "", step,
        row->one_sided && row->verdict != PB_VERDICT_NO_EFFECT ? "one-sided" : "",
        row->step_size == 0 ? "the trial rollouts fail" : ""};
    const char *note = "";
    for (size_t i = 0; i < sizeof parts / sizeof *parts && note; i++)
        if (*parts[i])
            note = arena_format(grid->memory, "%s%s%s", note, *note ? ", " : "", parts[i]);
    table_add(grid, "%s", note ? note : "");
}

static void add_number(table *grid, bool is_shown, int decimals, double value)
{
    if (is_shown)
        table_add(grid, "%.*e", decimals, value);
    else
        table_add(grid, "%s", "");
}

static void add_row(table *grid, scene *loaded, const pb_gradcheck_row *row, bool each_entry)
{
    const char *entry = entry_name(loaded, row);
    table_add(grid, "%s",
              each_entry && entry ? entry : pb_model_field_info(loaded->model, row->field)->name);
    table_add(grid, "%zu", row_value_count(row));
    table_add(grid, "%s", row->verdict == PB_VERDICT_WRONG ? "WRONG" : verdict_name(row->verdict));
    add_number(grid, row->verdict != PB_VERDICT_NO_EFFECT, 7, row->gradient);
    add_number(grid, row_has_slope(row), 7, row->difference);
    add_number(grid, row_has_slope(row), 0, row->error);
    add_number(grid, row_has_slope(row), 0, row->step_size);
    if (isnan(row->substep_change))
        table_add(grid, "%s", "");
    else
        table_add(grid, "%.1f%%", 100 * row->substep_change);
    add_note(grid, row, each_entry ? NULL : entry);
}

static void print_summary(const pb_gradcheck_result *report, bool each_entry)
{
    size_t values = 0;
    for (size_t i = 0; i < report->row_count; i++) values += row_value_count(report->rows[i]);
    const bool one = report->row_count == 1;
    printf("\n%zu %s: ", report->row_count,
           each_entry ? (one ? "entry" : "entries") : (one ? "field" : "fields"));
    for (int i = 0; i < VERDICT_COUNT; i++)
        printf("%s%zu %s", i ? ", " : "", rows_with_verdict(report, listed_order[i]),
               verdict_name(listed_order[i]));
    printf("\nrollout               %8.3f ms\n", 1e3 * report->rollout_seconds);
    printf("rollout and gradient  %8.3f ms, %.1f rollouts' time for %zu derivative%s\n",
           1e3 * report->gradient_seconds, report->gradient_seconds / report->rollout_seconds,
           values, values == 1 ? "" : "s");
    printf("the check             %8ld rollouts", report->rollouts);
    if (report->failed_rollouts > 0) printf(", of which %ld failed", report->failed_rollouts);
    putchar('\n');
}

static void print_paragraph(const char *text)
{
    for (putchar('\n'); *text; text += strspn(text, " ")) {
        size_t length = strlen(text);
        if (length > LINE_WIDTH) {
            const char *space = memrchr(text, ' ', LINE_WIDTH + 1);
            length = space ? (size_t)(space - text) : strcspn(text, " ");
        }
        printf("%.*s\n", (int)length, text);
        text += length;
    }
}

static void print_trust(scene *loaded, const pb_gradcheck_result *report)
{
    if (isnan(report->substep_change))
        printf("\nhalf the substep      gives nothing to compare\n");
    else
        printf("\nhalf the substep      changes the gradient by %.1f%%\n",
               100 * report->substep_change);
    if (report->adjoint_growth < 1.05)
        printf("the adjoint           does not grow on its way back\n");
    else
        printf("the adjoint           grows %.3g times on its way back\n", report->adjoint_growth);
    const long parts = report->steps < SHOWN_PARTS ? report->steps : SHOWN_PARTS;
    printf("  at time [s]       ");
    for (long k = 0; k <= parts; k++) {
        const long step = k * report->steps / parts;
        printf(" %9.3g", (double)step * pb_model_timestep(loaded->model));
    }
    printf("\n  its norm is       ");
    for (long k = 0; k <= parts; k++)
        printf(" %9.3g", report->adjoint_norms[k * report->steps / parts]);
    putchar('\n');
    for (size_t i = 0; i < report->caution_count; i++)
        print_paragraph(printable(&loaded->memory, report->cautions[i]));
}

pb_status gradcheck_print_table(scene *loaded, const pb_gradcheck_options *options,
                                const pb_gradcheck_result *report, pb_error *error)
{
    const char *const titles[] = {options->each_entry ? "entry" : "field",
                                  "values",
                                  "verdict",
                                  "gradient",
                                  "differences",
                                  "error",
                                  "step",
                                  "half substep",
                                  ""};
    table grid = {.memory = &loaded->memory,
                  .column_count = sizeof titles / sizeof *titles,
                  .right_aligned = 1 << 1 | 1 << 3 | 1 << 4 | 1 << 5 | 1 << 6 | 1 << 7};
    table_add_all(&grid, titles);
    for (size_t i = 0; i < report->row_count; i++)
        add_row(&grid, loaded, report->rows[i], options->each_entry);

    printf("%s: the gradient of a random loss over %ld step%s of %g s, against finite "
           "differences\n\n",
           printable(&loaded->memory, pb_model_name(loaded->model)), report->steps,
           report->steps == 1 ? "" : "s", pb_model_timestep(loaded->model));
    TRY(table_print(&grid, error));
    print_summary(report, options->each_entry);
    print_trust(loaded, report);
    return PB_OK;
}

static void print_json_row(json *out, scene *loaded, const pb_gradcheck_row *row)
{
    const bool measured = row->step_size > 0;
    json_open(out, NULL, '{');
    json_text(out, "field", pb_model_field_info(loaded->model, row->field)->name);
    json_text(out, "entry", entry_name(loaded, row));
    json_number(out, "step", row->step >= 0 ? (double)row->step : NAN);
    json_text(out, "verdict", verdict_name(row->verdict));
    json_number(out, "gradient", row->gradient);
    json_number(out, "difference", measured ? row->difference : NAN);
    json_number(out, "error", measured ? row->error : NAN);
    json_number(out, "step_size", measured ? row->step_size : NAN);
    json_boolean(out, "one_sided", row->one_sided);
    json_number(out, "substep_change", row->substep_change);
    json_open(out, "counts", '{');
    for (int i = 0; i < VERDICT_COUNT; i++)
        json_number(out, verdict_name(listed_order[i]), (double)row->counts[listed_order[i]]);
    json_number(out, "unchecked", (double)row->unchecked);
    json_close(out, '}');
    json_close(out, '}');
}

static void print_json_trust(json *out, const pb_gradcheck_result *report)
{
    json_texts(out, "cautions", report->cautions, report->caution_count);
    json_number(out, "substep_change", report->substep_change);
    json_number(out, "adjoint_growth", report->adjoint_growth);
    json_numbers(out, "adjoint_norms", report->adjoint_norms, (size_t)report->steps + 1);
}

pb_status gradcheck_print_json(scene *loaded, const pb_gradcheck_options *options,
                               const pb_gradcheck_result *report, pb_error *error)
{
    json out = json_begin();
    json_text(&out, "name", pb_model_name(loaded->model));
    json_number(&out, "steps", (double)report->steps);
    json_number(&out, "seed", options->seed);
    json_open(&out, "warnings", '[');
    for (int i = 0; pb_model_warning(loaded->model, i); i++)
        json_text(&out, NULL, pb_model_warning(loaded->model, i));
    for (size_t i = 0; i < report->warning_count; i++) json_text(&out, NULL, report->warnings[i]);
    json_close(&out, ']');
    json_open(&out, "rows", '[');
    for (size_t i = 0; i < report->row_count; i++) print_json_row(&out, loaded, report->rows[i]);
    json_close(&out, ']');
    json_open(&out, "verdicts", '{');
    for (int i = 0; i < VERDICT_COUNT; i++)
        json_number(&out, verdict_name(listed_order[i]),
                    (double)rows_with_verdict(report, listed_order[i]));
    json_close(&out, '}');
    print_json_trust(&out, report);
    json_number(&out, "noise", report->noise);
    json_number(&out, "rollouts", (double)report->rollouts);
    json_number(&out, "failed_rollouts", (double)report->failed_rollouts);
    json_number(&out, "rollout_seconds", report->rollout_seconds);
    json_number(&out, "gradient_seconds", report->gradient_seconds);
    json_end(&out);
    return loaded->memory.failed ? error_no_memory(error) : PB_OK;
}
