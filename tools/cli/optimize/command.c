// pullback optimize: a task's file, with flags that replace parts of it.
#include <limits.h>
#include <stdlib.h>

#include "src/io/task/task.h"
#include "tools/cli/command.h"
#include "tools/cli/console.h"
#include "tools/cli/optimize/output.h"

static pb_status read_settings(scene *loaded, pb_optimize_options *options, pb_error *error)
{
    const text_list given = argument_list(&loaded->flags, "--set");
    pb_setting *settings = ARENA_ARRAY(&loaded->memory, pb_setting, given.count);
    for (size_t i = 0; settings && i < given.count; i++) {
        const char *text = given.items[i], *equals = strrchr(text, '=');
        if (!equals)
            return error_set(error, PB_ERROR_ARGUMENT, "--set needs FIELD=VALUES, not '%s'", text);
        settings[i].entries = arena_format(&loaded->memory, "%.*s", (int)(equals - text), text);
        TRY(task_blame("--set",
                       read_number_list(&loaded->memory, equals + 1, &settings[i].value, error),
                       error));
    }
    options->settings = settings;
    options->setting_count = given.count;
    return loaded->memory.failed ? error_no_memory(error) : PB_OK;
}

static pb_status read_search(scene *loaded, pb_optimize_options *options, pb_error *error)
{
    const arguments *flags = &loaded->flags;
    int method = -1;
    long starts = 0, samples = 0, seed = 0;
    TRY(argument_choice(flags, "--method", METHOD_WORDS, &method, error));
    TRY(argument_integer(flags, "--iterations", 1, LONG_MAX, &options->iterations, error));
    TRY(argument_positive(flags, "--tolerance", &options->tolerance, error));
    TRY(argument_positive(flags, "--learning-rate", &options->learning_rate, error));
    TRY(argument_integer(flags, "--starts", 1, INT_MAX, &starts, error));
    TRY(argument_positive(flags, "--spread", &options->spread, error));
    TRY(argument_integer(flags, "--samples", 1, INT_MAX, &samples, error));
    TRY(argument_positive(flags, "--noise", &options->noise, error));
    TRY(argument_integer(flags, "--seed", 0, UINT_MAX, &seed, error));
    TRY(argument_positive(flags, "--lookahead", &options->lookahead, error));
    TRY(argument_positive(flags, "--clip", &options->clip, error));
    TRY(argument_integer(flags, "--truncate", 1, LONG_MAX, &options->truncate, error));
    TRY(argument_threads(flags, &options->threads, error));
    options->method = PB_METHOD_LBFGS + method;
    options->starts = (int)starts;
    options->samples = (int)samples;
    options->seed = (unsigned)seed;
    const char *widths = argument_text(flags, "--softening");
    if (!widths) return PB_OK;
    return task_blame("--softening",
                      read_number_list(&loaded->memory, widths, &options->softening, error), error);
}

static pb_status read_observed(scene *loaded, pb_optimize_options *options, pb_error *error)
{
    const text_list given = argument_list(&loaded->flags, "--observe");
    for (size_t i = 0; i < given.count; i++) {
        options->observe =
            i ? arena_format(&loaded->memory, "%s,%s", options->observe, given.items[i])
              : given.items[i];
        if (!options->observe) return error_no_memory(error);
    }
    return PB_OK;
}

static bool watch(void *has_begun, const pb_progress *progress)
{
    *(bool *)has_begun = true;
    return console_watch(NULL, progress);
}

static pb_status optimize(scene *loaded, pb_error *error)
{
    const arguments *flags = &loaded->flags;
    bool has_begun = false;
    pb_load_options load;
    pb_optimize_options options = {.size = sizeof options,
                                   .load = &load,
                                   .keyframe = argument_text(flags, "--keyframe"),
                                   .resume = argument_text(flags, "--resume"),
                                   .output = argument_text(flags, "--output"),
                                   .report = argument_text(flags, "--report"),
                                   .team = loaded->team,
                                   .progress = watch,
                                   .context = &has_begun};
    TRY(scene_load_options(loaded, (pb_override){0}, &load, error));
    TRY(argument_integer(flags, "--steps", 1, LONG_MAX, &options.steps, error));
    TRY(argument_positive(flags, "--duration", &options.duration, error));
    TRY(read_settings(loaded, &options, error));
    TRY(read_observed(loaded, &options, error));
    TRY(read_search(loaded, &options, error));

    pb_optimize_result *result = pb_optimize(flags->scene, &options, error);
    if (!result) {
        const bool is_of_a_file = error->status == PB_ERROR_FILE ||
                                  error->status == PB_ERROR_SCENE ||
                                  error->status == PB_ERROR_UNSUPPORTED;
        return is_of_a_file && !has_begun ? PB_ERROR_ARGUMENT : error->status;
    }
    console_end_progress();
    const pb_status status = loaded->team && loaded->team->rank > 0
                                 ? PB_OK
                                 : optimize_print(loaded, &options, result, error);
    pb_optimize_free(result);
    (void)fflush(stdout); // a signal may end the process next
    return status;
}

const command optimize_command = {
    .name = "optimize",
    .operand = "TASK",
    .summary = "find the inputs, start or parameters that make a task's loss least",
    .description =
        "Runs the task in an XML file: a scene, a horizon, variables and costs. Flags\n"
        "replace what the file says. Ctrl-C keeps the best result so far, and --resume\n"
        "goes on from it. A variable's scale is half of its range, unless the task says.",
    .flags =
        (const flag[]){
            {"--output", "FILE", "write the best trajectory, with its inputs, as .csv or .npz"},
            {"--observe", "FIELD,...", "add these fields to that"},
            {"--report", "FILE", "write an HTML page with a replay and plots"},
            {"--resume", "FILE",
             "start from an earlier output, with none of the task's warming up"},
            {"--steps", "N", "make the horizon this many steps"},
            {"--duration", "SECONDS", "or this long"},
            {"--method", "NAME", "lbfgs (the default), adam or ilqr"},
            {"--iterations", "N", "the most in each stage (default: 200)"},
            {"--tolerance", "FRACTION", "a gain below this ends a stage (default: 1e-6)"},
            {"--learning-rate", "SCALES", "Adam's first step (default: 0.05)"},
            {"--starts", "N", "search from this many starts at once"},
            {"--spread", "SCALES", "of those around the guess (default: 0.3)"},
            {"--samples", "N", "average each gradient over this many perturbed rollouts"},
            {"--noise", "SCALES", "of those (default: 0.05)"},
            {"--seed", "N", "draw other starts and samples"},
            {"--softening", "WIDTH,...",
             "first solve with contact softened by each [m]; 0 is none"},
            {"--lookahead", "SECONDS", "iLQR first builds the motion in windows this long"},
            {"--clip", "LENGTH", "cap each rollout's gradient"},
            {"--truncate", "STEPS", "cut the gradient off at every multiple of this"},
            COMMON_FLAGS},
    .opens_scene = true,
    .run = optimize,
};
