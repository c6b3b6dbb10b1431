#include "tools/cli/identify/output.h"

#include <math.h>

#include "src/jobs/ending.h"
#include "src/jobs/identify/remark.h"
#include "tools/cli/json.h"
#include "tools/cli/table.h"

#define STRONG_CORRELATION 0.9
enum { MOST_CORRELATIONS = 10, MOST_ROWS = 1000 };

static void add_number(table *grid, int digits, double value)
{
    if (isnan(value))
        table_add(grid, "-");
    else
        table_add(grid, "%.*g", digits, value);
}

static pb_status print_table(table *grid, size_t count, pb_error *error)
{
    TRY(table_print(grid, error));
    if (count > MOST_ROWS) printf("and %zu more, which --json gives\n", count - MOST_ROWS);
    return PB_OK;
}

static pb_status print_estimates(arena *memory, const pb_identify_result *result, pb_error *error)
{
    table grid = {.memory = memory, .column_count = 6, .right_aligned = 0xe};
    table_add_all(&grid, (const char *const[]){"parameter", "value", "error", "start", "unit", ""});
    for (size_t i = 0; i < result->estimate_count && i < MOST_ROWS; i++) {
        const pb_estimate *e = result->estimates[i];
        table_add(&grid, "%s", e->name);
        add_number(&grid, 6, e->value);
        add_number(&grid, 2, isinf(e->error) ? NAN : e->error);
        add_number(&grid, 6, e->initial);
        table_add(&grid, "%s", e->unit);
        table_add(&grid, "%s", estimate_remark(e) ? estimate_remark(e) : "");
    }
    return print_table(&grid, result->estimate_count, error);
}

// The strongest first.
static pb_status print_correlations(arena *memory, const pb_identify_result *result,
                                    pb_error *error)
{
    const size_t count = result->estimate_count;
    if (!result->correlations) return PB_OK;
    double *left = arena_copy(memory, result->correlations, sizeof *left * count * count);
    if (!left) return error_no_memory(error);
    table grid = {.memory = memory, .column_count = 3, .right_aligned = 1};
    table_add_all(&grid, (const char *const[]){"correlation", "between", "and"});
    for (int shown = 0; shown < MOST_CORRELATIONS; shown++) {
        size_t strongest = 0;
        for (size_t k = 0; k < count * count; k++)
            if (k / count < k % count &&
                fabs(left[k]) >= (strongest ? fabs(left[strongest]) : STRONG_CORRELATION))
                strongest = k;
        if (!strongest) break;
        table_add(&grid, "%+.3f", left[strongest]);
        table_add(&grid, "%s", result->estimates[strongest / count]->name);
        table_add(&grid, "%s", result->estimates[strongest % count]->name);
        left[strongest] = 0;
    }
    if (grid.cell_count <= grid.column_count) return PB_OK;
    putchar('\n');
    return table_print(&grid, error);
}

static pb_status print_channels(arena *memory, const pb_identify_result *result, pb_error *error)
{
    const bool has_holdout = result->trials[result->trial_count - 1]->holdout;
    const size_t error_count = has_holdout ? 5 : 3;
    table grid = {.memory = memory,
                  .column_count = error_count + 2,
                  .right_aligned = (2U << error_count) - 2};
    table_add_all(&grid,
                  (const char *const[]){"RMS error of", "before", "fitted", "open loop",
                                        has_holdout ? "held out" : "unit", "open loop", "unit"});
    for (size_t k = 0; k < result->channel_count && k < MOST_ROWS; k++) {
        const pb_channel *c = result->channels[k];
        const double errors[] = {c->initial_error, c->error, c->open_loop_error, c->holdout_error,
                                 c->holdout_open_loop_error};
        table_add(&grid, "%s", c->name);
        for (size_t i = 0; i < error_count; i++) add_number(&grid, 3, errors[i]);
        table_add(&grid, "%s", c->unit);
    }
    putchar('\n');
    return print_table(&grid, result->channel_count, error);
}

pb_status identify_print_tables(scene *loaded, const pb_identify_result *result, pb_error *error)
{
    TRY(print_estimates(&loaded->memory, result, error));
    TRY(print_correlations(&loaded->memory, result, error));
    TRY(print_channels(&loaded->memory, result, error));
    printf("\nLoss %.4g, from %.4g: %s after %ld %s.\n", result->losses[result->iterations],
           result->losses[0], ending_name(result->ending), result->iterations,
           result->iterations == 1 ? "iteration" : "iterations");
    for (size_t i = 0; i < result->note_count; i++)
        printf("%s\n", printable(&loaded->memory, result->notes[i]));
    return PB_OK;
}

static void write_matrix(json *out, const char *key, const double *entries, size_t count)
{
    if (!entries) {
        json_text(out, key, NULL);
        return;
    }
    json_open(out, key, '[');
    for (size_t i = 0; i < count; i++) json_numbers(out, NULL, entries + i * count, count);
    json_close(out, ']');
}

static void write_estimates(json *out, const pb_identify_result *result)
{
    json_open(out, "estimates", '[');
    for (size_t i = 0; i < result->estimate_count; i++) {
        const pb_estimate *e = result->estimates[i];
        json_open(out, NULL, '{');
        json_text(out, "name", e->name);
        json_text(out, "unit", e->unit);
        json_number(out, "value", e->value);
        json_number(out, "error", e->error);
        json_number(out, "initial", e->initial);
        json_number(out, "lower", e->lower);
        json_number(out, "upper", e->upper);
        json_boolean(out, "on_bound", e->on_bound);
        json_boolean(out, "no_effect", e->no_effect);
        json_close(out, '}');
    }
    json_close(out, ']');
    write_matrix(out, "correlations", result->correlations, result->estimate_count);
    write_matrix(out, "covariance", result->covariance, result->estimate_count);
    json_open(out, "combinations", '[');
    for (size_t k = 0; k < result->combination_count; k++) {
        json_open(out, NULL, '{');
        json_numbers(out, "direction", result->combinations[k]->direction, result->estimate_count);
        json_boolean(out, "scaling", result->combinations[k]->scaling);
        json_text(out, "text", result->combinations[k]->text);
        json_close(out, '}');
    }
    json_close(out, ']');
}

static void write_channels(json *out, const pb_identify_result *result)
{
    json_open(out, "channels", '[');
    for (size_t k = 0; k < result->channel_count; k++) {
        const pb_channel *c = result->channels[k];
        json_open(out, NULL, '{');
        json_text(out, "name", c->name);
        json_text(out, "unit", c->unit);
        json_number(out, "noise", c->noise);
        json_number(out, "initial_error", c->initial_error);
        json_number(out, "error", c->error);
        json_number(out, "open_loop_error", c->open_loop_error);
        json_number(out, "holdout_error", c->holdout_error);
        json_number(out, "holdout_open_loop_error", c->holdout_open_loop_error);
        json_close(out, '}');
    }
    json_close(out, ']');
}

static void write_trials(json *out, const pb_model *model, const pb_identify_result *result)
{
    json_open(out, "trials", '[');
    for (size_t i = 0; i < result->trial_count; i++) {
        const pb_trial *t = result->trials[i];
        json_open(out, NULL, '{');
        json_text(out, "name", t->name);
        json_boolean(out, "holdout", t->holdout);
        json_number(out, "row_count", (double)t->row_count);
        json_number(out, "segment_count", (double)t->segment_count);
        json_numbers(out, "errors", t->errors, result->channel_count);
        json_numbers(out, "open_loop_errors", t->open_loop_errors, result->channel_count);
        json_open(out, "start", '{');
        for (size_t k = 0; k < t->start_count; k++) {
            const pb_field_info *info = pb_model_field_info(model, t->start[k].field);
            json_values(out, info->name, info, t->start[k].data);
        }
        json_close(out, '}');
        json_close(out, '}');
    }
    json_close(out, ']');
}

void identify_print_json(const scene *loaded, const pb_identify_result *result)
{
    json out = json_begin();
    json_text(&out, "ending", ending_name(result->ending));
    json_number(&out, "iterations", (double)result->iterations);
    json_number(&out, "loss", result->losses[result->iterations]);
    json_numbers(&out, "losses", result->losses, (size_t)result->iterations + 1);
    write_estimates(&out, result);
    write_channels(&out, result);
    write_trials(&out, loaded->model, result);
    json_texts(&out, "notes", result->notes, result->note_count);
    json_texts(&out, "warnings", result->warnings, result->warning_count);
    json_end(&out);
}
