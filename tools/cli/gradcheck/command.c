// pullback gradcheck: a scene's gradients against finite differences.
#include <limits.h>

#include "src/jobs/report/page.h"
#include "src/jobs/verdicts.h"
#include "tools/cli/command.h"
#include "tools/cli/console.h"
#include "tools/cli/gradcheck/output.h"

static bool show_progress(void *context, const pb_progress *progress)
{
    console_progress(progress->done);
    return console_interrupted(context);
}

static pb_status read_options(scene *loaded, pb_gradcheck_options *options, pb_error *error)
{
    const arguments *flags = &loaded->flags;
    const unsigned checkable = STATES | INPUTS | PARAMETERS, observable = STATES | OUTPUTS;
    field_list checked, observed;
    long seed = 0;
    TRY(scene_fields(loaded, "--wrt", checkable, checkable, &checked, error));
    TRY(scene_fields(loaded, "--observe", observable, observable, &observed, error));
    TRY(argument_integer(flags, "--seed", 0, UINT_MAX, &seed, error));
    *options = (pb_gradcheck_options){.size = sizeof *options,
                                      .keyframe = argument_text(flags, "--keyframe"),
                                      .wrt = checked.items,
                                      .wrt_count = checked.count,
                                      .observe = observed.items,
                                      .observe_count = observed.count,
                                      .each_entry = argument_text(flags, "--each-entry"),
                                      .seed = (unsigned)seed,
                                      .progress = show_progress,
                                      .report = argument_text(flags, "--report")};
    TRY(argument_steps(flags, pb_model_timestep(loaded->model), 1, &options->steps, error));
    TRY(argument_threads(flags, &options->threads, error));
    TRY(argument_integer(flags, "--settle", 0, LONG_MAX, &options->settle, error));
    if (options->report) TRY(as_bad_input(page_check_path(options->report, error)));
    return scene_changed_values(loaded, &options->values, &options->value_count, error);
}

static pb_status check(scene *loaded, pb_error *error)
{
    pb_gradcheck_options options;
    TRY(read_options(loaded, &options, error));
    pb_gradcheck_result *report = pb_gradcheck(loaded->model, &options, error);
    if (!report) return error->status;
    console_end_progress();
    for (size_t i = 0; i < report->warning_count; i++)
        console_message("warning", report->warnings[i]);

    pb_status status = argument_text(&loaded->flags, "--json")
                           ? gradcheck_print_json(loaded, &options, report, error)
                           : gradcheck_print_table(loaded, &options, report, error);
    const size_t wrong = rows_with_verdict(report, PB_VERDICT_WRONG);
    if (status == PB_OK && wrong > 0)
        status = error_set(error, PB_ERROR_GRADIENT, "the gradient is wrong in %zu of %zu rows",
                           wrong, report->row_count);
    pb_gradcheck_free(report);
    return status;
}

const command gradcheck_command = {
    .name = "gradcheck",
    .summary = "check a scene's gradients against finite differences",
    .description =
        "Checks the gradient of a random loss over a short rollout against finite differences.\n"
        "Inputs that are not set move a little, and the solver's tolerance is 1e-14.\n\n"
        "  right       the differences agree with the gradient\n"
        "  no effect   both are too small to measure\n"
        "  non-smooth  the differences give no one slope: a kink, a jump or chaos\n"
        "  WRONG       they agree with each other but not with it; the exit status is 1\n\n"
        "It also says when an exact gradient is not to be trusted: if it changes much with half\n"
        "the substep, as through hard impacts, or if the adjoint blows up, as in chaos.",
    .flags =
        (const flag[]){
            {"--steps", "N",
             "differentiate this many steps (default: 100; fewer with many particles)"},
            {"--duration", "SECONDS", "or this long a time"},
            {"--settle", "N", "take N steps first, to reach a later part of the motion"},
            {"--wrt", "FIELD,...", "check these: 'ctrl,geom_*' (default: all but outputs)"},
            {"--each-entry", NULL, "check entry by entry, not along random directions"},
            {"--observe", "FIELD,...", "put these in the loss (default: every state and output)"},
            {"--seed", "N", "of the loss, the directions and the inputs (default: 0)"},
            {"--report", "FILE", "write the verdicts, plots and a replay as one HTML page"},
            COMMON_FLAGS},
    .default_option = {"tolerance", "1e-14"},
    .run = check,
};
