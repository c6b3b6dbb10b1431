// pullback identify: fits parameters to measured trials.
#include "tools/cli/command.h"

#include "src/io/save/save.h"
#include "tools/cli/console.h"
#include "tools/cli/identify/options.h"
#include "tools/cli/identify/output.h"

// The scene comes first, so that it is not lost if nobody reads the output.
static pb_status hand_over(scene *loaded, const pb_identify_result *result, pb_error *error)
{
    const char *output = argument_text(&loaded->flags, "--output");
    pb_error failure;
    const pb_status saved =
        output ? pb_model_save(loaded->model, output, result->values, result->value_count, &failure)
               : PB_OK;
    for (size_t i = 0; i < result->warning_count; i++)
        console_message("warning", result->warnings[i]);
    if (argument_text(&loaded->flags, "--json"))
        identify_print_json(loaded, result);
    else
        TRY(identify_print_tables(loaded, result, error));
    (void)fflush(stdout);
    if (saved != PB_OK) *error = failure;
    return saved;
}

static pb_status identify(scene *loaded, pb_error *error)
{
    pb_identify_options options;
    const char *output = argument_text(&loaded->flags, "--output");
    const bool is_leader = !loaded->team || loaded->team->rank == 0;
    TRY(identify_read_options(loaded, &options, error));
    if (output && is_leader) TRY(as_bad_input(save_check_path(loaded->model, output, error)));
    options.progress = console_watch;
    pb_identify_result *result = pb_identify(loaded->model, &options, error);
    if (!result) return as_bad_input(error->status);
    console_end_progress();
    const pb_status status = is_leader ? hand_over(loaded, result, error) : PB_OK;
    pb_identify_free(result);
    return status;
}

const command identify_command = {
    .name = "identify",
    .summary = "fit parameters to measured trials, with their standard errors",
    .description =
        "Fits parameters so that the scene moves as the logs do. A log is CSV or NPZ, with a time\n"
        "column and columns such as qpos[knee] and ctrl[hip], as `pullback run` writes them.\n"
        "Inputs in it drive the scene; states and outputs are compared with it.\n"
        "Point clouds go with the rows of a log, or with no --data come at the --rate.\n\n"
        "ENTRIES are such as 'body_mass', 'dof_damping[*_knee]' or 'geom_friction[floor][0]'.\n"
        "Ctrl-C keeps the best values; to go on, give the --output file as the SCENE.",
    .flags =
        (const flag[]){
            {"--data", "FILE" SEVERAL, "the trials to fit"},
            {"--fit", "ENTRIES" SEVERAL, "the parameters to find"},
            {"--holdout", "FILE" SEVERAL, "trials that only score the fit"},
            {"--clouds", "FIELD=FILES", "point clouds, one for each row: 'dough.pos=scan_*.ply'"},
            {"--distance", "KIND", "chamfer (default), density, surface, from_target or to_target"},
            {"--output", "FILE", "write the fitted scene"},
            {"--report", "FILE", "write an HTML report"},
            {"--mapping", "ENTRIES=FORMULAS",
             "from other columns: 'qpos[elbow]=(b-a)*pi/180', 'time=ms/1000'"},
            {"--ignore", "COLUMN" SEVERAL, "pass over these columns; * matches several"},
            {"--rate", "HZ", "of the rows, in logs with no time"},
            {"--tie", "ENTRIES", "fit one value for all of these"},
            {"--bounds", "ENTRIES=LOW:HIGH", "either may be left out"},
            {"--log-scale", "ENTRIES" SEVERAL, "move these by factors, as masses and moduli are"},
            {"--prior", "ENTRIES=MEAN:SIGMA", "what is known; '=10%' is around the start value"},
            {"--weight", "ENTRIES=W",
             "1 / a channel's noise; 0 leaves it out (default: estimated)"},
            {"--loss", "KIND", "squared (default), or huber or cauchy against outliers"},
            {"--segment", "SECONDS", "restart this often, or 'whole' (default: 0.25, or 25 rows)"},
            {"--continuity", "W", "a gap between segments counts as W measurements (default: 1)"},
            {"--start", "KIND", "of each trial: fitted (default), measured or scene"},
            {"--method", "NAME", "lm, or lbfgs (default: lm up to 1000 unknowns)"},
            {"--iterations", "N", "at most (default: 200, or 2000 for lbfgs)"},
            COMMON_FLAGS},
    .run = identify,
};
