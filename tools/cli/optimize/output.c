#include "tools/cli/optimize/output.h"

#include "src/jobs/ending.h"
#include "tools/cli/console.h"
#include "tools/cli/json.h"
#include "tools/cli/table.h"

static const char *const METHODS[] = {[PB_METHOD_LBFGS] = "lbfgs", "adam", "ilqr"};

static void json_changes(json *out, const char *key, const pb_comparison *changes, size_t count)
{
    json_open(out, key, '[');
    for (size_t i = 0; i < count; i++) {
        json_open(out, NULL, '{');
        json_text(out, "name", changes[i].name);
        json_number(out, "before", changes[i].before);
        json_number(out, "after", changes[i].after);
        json_close(out, '}');
    }
    json_close(out, ']');
}

static void json_given_values(json *out, const pb_optimize_result *result)
{
    json_open(out, "values", '{');
    for (const pb_values *v = result->values; v < result->values + result->value_count; v++) {
        const pb_field_info *info = pb_model_field_info(result->model, v->field);
        if (info->role != PB_INPUT) {
            json_values(out, info->name, info, v->data);
            continue;
        }
        json_open(out, info->name, '[');
        for (size_t at = 0; at < v->length; at += info->length)
            json_values(out, NULL, info, v->data + at);
        json_close(out, ']');
    }
    json_close(out, '}');
}

static void print_json(const pb_optimize_options *options, const pb_optimize_result *result)
{
    json out = json_begin();
    json_text(&out, "name", result->name);
    json_text(&out, "method", METHODS[result->method]);
    json_number(&out, "steps", (double)result->steps);
    json_number(&out, "timestep", pb_model_timestep(result->model));
    json_number(&out, "loss", result->loss);
    json_number(&out, "initial_loss", result->initial_loss);
    json_number(&out, "iterations", (double)result->iterations);
    json_text(&out, "ending", ending_name(result->ending));
    json_number(&out, "failed_rollouts", (double)result->failed_rollouts);
    json_number(&out, "seconds", result->seconds);
    json_text(&out, "output", options->output);
    json_text(&out, "report", options->report);
    json_texts(&out, "warnings", result->warnings, result->warning_count);
    json_changes(&out, "costs", result->costs, result->cost_count);
    json_changes(&out, "constants", result->constants, result->constant_count);
    json_numbers(&out, "start_losses", result->start_losses, result->start_count);
    json_numbers(&out, "losses", result->losses, (size_t)result->iterations + 1);
    json_given_values(&out, result);
    json_end(&out);
}

enum { MOST_ROWS = 100 };

static pb_status print_changes(arena *memory, const char *heading, const pb_comparison *changes,
                               size_t count, pb_error *error)
{
    if (count == 0) return PB_OK;
    table grid = {.memory = memory, .column_count = 3, .right_aligned = 1 << 1 | 1 << 2};
    table_add_all(&grid, (const char *const[]){heading, "before", "after"});
    for (size_t i = 0; i < count && i < MOST_ROWS; i++) {
        table_add(&grid, "%s", printable(memory, changes[i].name));
        table_add(&grid, "%.6g", changes[i].before);
        table_add(&grid, "%.6g", changes[i].after);
    }
    printf("\n");
    TRY(table_print(&grid, error));
    if (count > MOST_ROWS) printf("and %zu more, which --json gives\n", count - MOST_ROWS);
    return PB_OK;
}

static pb_status print_text(arena *memory, const pb_optimize_options *options,
                            const pb_optimize_result *result, pb_error *error)
{
    printf("task    %s\n", printable(memory, result->name));
    printf("loss    %.7g, from %.7g\n", result->loss, result->initial_loss);
    printf("search  %s, %s after %ld iterations in %.1f s\n", METHODS[result->method],
           ending_name(result->ending), result->iterations, result->seconds);
    if (result->failed_rollouts)
        printf("        %ld trial rollouts diverged, and it backed off\n", result->failed_rollouts);
    for (size_t i = 0; result->start_count > 1 && i < result->start_count; i++)
        printf("%s%.4g%s", i ? ", " : "starts  ", result->start_losses[i],
               i + 1 == result->start_count ? "\n" : "");
    if (options->output) printf("output  %s\n", options->output);
    if (options->report) printf("report  %s\n", options->report);
    TRY(print_changes(memory, "cost", result->costs, result->cost_count, error));
    TRY(print_changes(memory, "entry", result->constants, result->constant_count, error));
    if (result->ending == PB_ENDING_INTERRUPTED && options->output)
        printf("\nTo go on, add --resume %s\n", options->output);
    if (!options->output) printf("\nTo keep the trajectory, add --output FILE.csv\n");
    return PB_OK;
}

pb_status optimize_print(scene *loaded, const pb_optimize_options *options,
                         const pb_optimize_result *result, pb_error *error)
{
    for (size_t i = 0; i < result->warning_count; i++)
        console_message("warning", result->warnings[i]);
    if (!argument_text(&loaded->flags, "--json"))
        return print_text(&loaded->memory, options, result, error);
    print_json(options, result);
    return PB_OK;
}
