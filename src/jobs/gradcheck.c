#include "pullback/gradcheck.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "src/jobs/cautions.h"
#include "src/jobs/gradcheck_page.h"
#include "src/jobs/report/page.h"
#include "src/jobs/states.h"
#include "src/jobs/survey.h"
#include "src/math/precision.h"

enum { DEFAULT_STEPS = 100, FEWEST_DEFAULT_STEPS = 2, MOST_WARNINGS = 2 };

#define DEFAULT_WORK 2e6 // entries of the state, times the substeps of a rollout

typedef struct {
    pb_gradcheck_result report; // first, so that the caller's pointer is to the whole
    const char *warnings[MOST_WARNINGS];
    arena memory;
} owned_report;

typedef struct {
    experiment test;
    refinement finer[REFINEMENT_COUNT];
    error_curve *curves; // by field
    owned_report *owned;
} job;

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

// Von Mises stress is a norm, so it has a kink wherever a body starts at rest.
static bool is_left_out_by_default(const pb_field_info *info)
{
    const char *dot = strrchr(info->name, '.');
    return dot && strcmp(dot, ".von_mises") == 0;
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
        if (!given && is_left_out_by_default(info)) continue;
        if (fits(info->role) && info->length > 0 && !is_listed(list, kept, field))
            list[kept++] = field;
    }
    if (kept == 0)
        return error_set(test->error, PB_ERROR_ARGUMENT, "no field with any entries is %s", use);
    *fields = list;
    *count = kept;
    return PB_OK;
}

// A check takes hundreds of rollouts, so with many particles each has to be short.
static long default_steps(const pb_model *model)
{
    if (!has_other_states(model)) return DEFAULT_STEPS;
    const double work = (double)pb_model_state_length(model) * pb_model_substeps(model);
    return lround(fmax(FEWEST_DEFAULT_STEPS, fmin(DEFAULT_WORK / work, DEFAULT_STEPS)));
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
    if (options->report) TRY(page_check_path(options->report, test->error));
    if (options->steps == 0) options->steps = default_steps(test->model);
    TRY(resolve_fields(test, &options->wrt, &options->wrt_count, can_be_checked, "checked"));
    return resolve_fields(test, &options->observe, &options->observe_count, can_be_observed,
                          "observed");
}

static size_t rows_of(const experiment *test, pb_field field)
{
    return test->options.each_entry ? pb_model_field_info(test->model, field)->length : 1;
}

// The page plots each field's first row of the highest verdict. That is no part of the check's
// cost.
static pb_status trace_row(const survey *field, const pb_gradcheck_row *row, error_curve *curve)
{
    experiment *test = field->test;
    if (!test->options.report ||
        row->verdict <= (curve->row ? curve->row->verdict : PB_VERDICT_NO_EFFECT))
        return PB_OK;
    const long rollouts = test->rollouts, failed_rollouts = test->failed_rollouts;
    curve->row = row;
    TRY(survey_trace(field, curve->errors));
    test->rollouts = rollouts;
    test->failed_rollouts = failed_rollouts;
    return PB_OK;
}

static pb_status judge_field(job *j, size_t index, pb_gradcheck_row *rows, size_t total)
{
    experiment *test = &j->test;
    const variable *checked = experiment_variable(test, test->options.wrt[index]);
    survey field;
    TRY(survey_prepare(&field, test, checked));
    for (refinement *finer = j->finer; finer < j->finer + REFINEMENT_COUNT; finer++)
        finer->shifts[index] = refinement_compare(finer, test, checked, field.direction, -1);
    for (size_t k = 0; k < rows_of(test, checked->field); k++) {
        const long entry = test->options.each_entry ? (long)k : -1;
        test->done = (double)j->owned->report.row_count / (double)total;
        pb_gradcheck_row *row = &rows[j->owned->report.row_count++];
        TRY(survey_judge(&field, entry, row));
        const gradient_shift shift =
            refinement_compare(&j->finer[HALVED], test, checked, field.direction, entry);
        row->substep_change =
            row->verdict == PB_VERDICT_NO_EFFECT ? NAN : gradient_shift_share(shift, test);
        TRY(trace_row(&field, row, &j->curves[index]));
    }
    return PB_OK;
}

static pb_status judge_fields(job *j)
{
    experiment *test = &j->test;
    arena *kept = &j->owned->memory;
    size_t total = 0;
    for (size_t i = 0; i < test->options.wrt_count; i++)
        total += rows_of(test, test->options.wrt[i]);
    pb_gradcheck_row *rows = ARENA_ARRAY(kept, pb_gradcheck_row, total);
    const pb_gradcheck_row **list = ARENA_ARRAY(kept, const pb_gradcheck_row *, total);
    j->curves = ARENA_ZEROED(&test->memory, error_curve, test->options.wrt_count);
    if (kept->failed || test->memory.failed) return error_no_memory(test->error);
    for (size_t i = 0; i < total; i++) list[i] = &rows[i];
    j->owned->report.rows = list;

    for (size_t i = 0; i < test->options.wrt_count; i++) {
        const arena_mark before = arena_position(&test->memory);
        TRY(judge_field(j, i, rows, total));
        arena_rewind(&test->memory, before);
    }
    return PB_OK;
}

static pb_status summarise(const experiment *test, owned_report *owned)
{
    pb_gradcheck_result *report = &owned->report;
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
    if (SINGLE_PRECISION && isfinite(pb_model_stable_substep(test->model)))
        owned->warnings[report->warning_count++] =
            "this build steps particles in single precision, so differences can judge little: "
            "check with a build in double";
    else if (ladder_is_chaotic(test->noise, test->size))
        owned->warnings[report->warning_count++] =
            arena_format(&owned->memory,
                         "the loss is %.0e times noisier than round-off, so differences can judge "
                         "little: the motion is chaotic or a solver is loose; try fewer steps",
                         report->noise / DBL_EPSILON);
    return owned->memory.failed ? error_no_memory(test->error) : PB_OK;
}

static pb_status check(job *j, const pb_gradcheck_options *options)
{
    experiment *test = &j->test;
    TRY(read_options(test, options));
    TRY(experiment_open(test));
    for (int k = 0; k < REFINEMENT_COUNT; k++)
        TRY(refinement_open(&j->finer[k], test, 2L * pb_model_substeps(test->model) + k));
    TRY(judge_fields(j));
    TRY(summarise(test, j->owned));
    TRY(cautions_weigh(test, j->finer, &j->owned->memory, &j->owned->report));
    if (!test->options.report) return PB_OK;
    return gradcheck_page_save(test, &j->finer[HALVED], &j->owned->report, j->curves);
}

pb_gradcheck_result *pb_gradcheck(const pb_model *model, const pb_gradcheck_options *options,
                                  pb_error *error)
{
    pb_error failure = {0};
    owned_report *owned = calloc(1, sizeof *owned);
    job j = {.test = {.model = model, .error = &failure}, .owned = owned};
    const pb_status status = owned ? check(&j, options) : error_no_memory(&failure);
    for (int k = 0; k < REFINEMENT_COUNT; k++) refinement_close(&j.finer[k]);
    experiment_close(&j.test);
    if (status == PB_OK) return &owned->report;
    if (error) *error = failure;
    pb_gradcheck_free((pb_gradcheck_result *)owned);
    return NULL;
}

void pb_gradcheck_free(pb_gradcheck_result *report)
{
    if (!report) return;
    owned_report *owned = (owned_report *)report;
    arena_free(&owned->memory);
    free(owned);
}
