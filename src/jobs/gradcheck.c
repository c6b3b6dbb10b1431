#include "pullback/gradcheck.h"

#include <float.h>
#include <stdlib.h>

#include "src/jobs/ladder.h"
#include "src/jobs/survey.h"

enum { DEFAULT_STEPS = 100, MOST_WARNINGS = 2 };

typedef struct {
    pb_gradcheck_report report; // first, so that the caller's pointer is to the whole
    const char *warnings[MOST_WARNINGS];
    arena memory;
} owned_report;

static bool is_listed(const pb_field *fields, size_t count, pb_field field)
{
    for (size_t i = 0; i < count; i++)
        if (fields[i] == field) return true;
    return false;
}

static bool can_be_checked(pb_role role)
{
    return role != PB_OUTPUT;
}

static bool can_be_observed(pb_role role)
{
    return role == PB_STATE || role == PB_OUTPUT;
}

// Replaces the caller's list, or NULL for all that fit, with one free of repeats and empty fields.
static pb_status resolve_fields(experiment *test, const pb_field **fields, size_t *count,
                                bool (*fits)(pb_role), const char *use)
{
    const pb_field *given = *fields;
    const size_t candidates = given ? *count : (size_t)pb_model_field_count(test->model);
    pb_field *list = ARENA_ARRAY(&test->memory, pb_field, pb_model_field_count(test->model));
    if (!list) return error_no_memory(test->error);
    size_t kept = 0;
    for (size_t i = 0; i < candidates; i++) {
        const pb_field field = given ? given[i] : (pb_field)i;
        const pb_field_info *info = pb_model_field_info(test->model, field);
        if (!info) return error_set(test->error, PB_ERROR_ARGUMENT, "there is no field %d", field);
        if (given && !fits(info->role))
            return error_set(test->error, PB_ERROR_ARGUMENT,
                             "%s cannot be %s: gradients go from states and outputs to states, "
                             "inputs and parameters",
                             info->name, use);
        if (fits(info->role) && info->length > 0 && !is_listed(list, kept, field))
            list[kept++] = field;
    }
    if (kept == 0)
        return error_set(test->error, PB_ERROR_ARGUMENT, "no field with any entries is %s", use);
    *fields = list;
    *count = kept;
    return PB_OK;
}

static pb_status read_options(experiment *test, const pb_gradcheck_options *given)
{
    pb_gradcheck_options *options = &test->options;
    if (!test->model) return error_set(test->error, PB_ERROR_ARGUMENT, "the model is NULL");
    TRY(options_read(options, sizeof *options, given, test->error));
    if (options->steps < 0 || options->settle < 0 || options->threads < 0)
        return error_set(test->error, PB_ERROR_ARGUMENT,
                         "steps, settle and threads cannot be negative");
    if (options->value_count > 0 && !options->values)
        return error_set(test->error, PB_ERROR_ARGUMENT,
                         "`values` is NULL, but its count is not 0");
    if (options->steps == 0) options->steps = DEFAULT_STEPS;
    TRY(resolve_fields(test, &options->fields, &options->field_count, can_be_checked, "checked"));
    return resolve_fields(test, &options->observed, &options->observed_count, can_be_observed,
                          "observed");
}

static size_t rows_of(const experiment *test, pb_field field)
{
    return test->options.each_entry ? pb_model_field_info(test->model, field)->length : 1;
}

static pb_status judge_fields(experiment *test, owned_report *owned)
{
    size_t total = 0;
    for (size_t i = 0; i < test->options.field_count; i++)
        total += rows_of(test, test->options.fields[i]);
    pb_gradcheck_row *rows = ARENA_ARRAY(&owned->memory, pb_gradcheck_row, total);
    const pb_gradcheck_row **list = ARENA_ARRAY(&owned->memory, const pb_gradcheck_row *, total);
    if (owned->memory.failed) return error_no_memory(test->error);
    owned->report.rows = list;

    size_t count = 0;
    for (size_t i = 0; i < test->options.field_count; i++) {
        const pb_field checked = test->options.fields[i];
        const arena_mark before = arena_position(&test->memory);
        survey field;
        TRY(survey_prepare(&field, test, experiment_variable(test, checked)));
        for (size_t entry = 0; entry < rows_of(test, checked); entry++, count++) {
            test->done = (double)count / (double)total;
            TRY(survey_judge(&field, test->options.each_entry ? (long)entry : -1, &rows[count]));
            list[count] = &rows[count];
        }
        arena_rewind(&test->memory, before);
    }
    owned->report.row_count = count;
    return PB_OK;
}

static pb_status summarise(const experiment *test, owned_report *owned)
{
    pb_gradcheck_report *report = &owned->report;
    report->steps = test->options.steps;
    report->rollouts = test->rollouts;
    report->failed_rollouts = test->failed_rollouts;
    report->noise = test->noise / test->size;
    report->rollout_seconds = test->rollout_seconds;
    report->gradient_seconds = test->gradient_seconds;

    report->warnings = owned->warnings;
    if (test->gradient_warning)
        owned->warnings[report->warning_count++] =
            arena_format(&owned->memory, "%s", test->gradient_warning);
    if (ladder_is_chaotic(test->noise, test->size))
        owned->warnings[report->warning_count++] =
            arena_format(&owned->memory,
                         "the loss is %.0e times noisier than round-off, so differences can judge "
                         "little: the motion is chaotic or a solver is loose; try fewer steps",
                         report->noise / DBL_EPSILON);
    return owned->memory.failed ? error_no_memory(test->error) : PB_OK;
}

static pb_status check(experiment *test, const pb_gradcheck_options *options, owned_report *owned)
{
    TRY(read_options(test, options));
    TRY(experiment_open(test));
    TRY(judge_fields(test, owned));
    return summarise(test, owned);
}

pb_gradcheck_report *pb_gradcheck(const pb_model *model, const pb_gradcheck_options *options,
                                  pb_error *error)
{
    pb_error failure = {0};
    experiment test = {.model = model, .error = &failure};
    owned_report *owned = calloc(1, sizeof *owned);
    const pb_status status = owned ? check(&test, options, owned) : error_no_memory(&failure);
    experiment_close(&test);
    if (status == PB_OK) return &owned->report;
    if (error) *error = failure;
    pb_gradcheck_free((pb_gradcheck_report *)owned);
    return NULL;
}

void pb_gradcheck_free(pb_gradcheck_report *report)
{
    if (!report) return;
    owned_report *owned = (owned_report *)report;
    arena_free(&owned->memory);
    free(owned);
}
