// All jobs but the last take files/swing.scene.xml.
#include <math.h>

#include "tests/memory/scenarios.h"

#define FILES SOURCE_ROOT "/tests/memory/files/"

void check_gradients(attempt *a)
{
    const pb_field fields[] = {pb_model_field(a->model, "ctrl", NULL),
                               pb_model_field(a->model, "dof_frictionloss", NULL)};
    const pb_gradcheck_options options = {sizeof options,        .steps = 1,     .settle = 1,
                                          .wrt = fields,         .wrt_count = 2, .threads = 1,
                                          .report = "check.html"};
    pb_gradcheck_result *report = pb_gradcheck(a->model, &options, &a->error);
    if (is_abandoned(a, report)) return;
    for (size_t i = 0; i < report->row_count; i++) {
        digest_bytes(a, report->rows[i]->counts, sizeof report->rows[i]->counts);
        digest_numbers(a, &report->rows[i]->difference, 1);
    }
    digest_numbers(a, (double[]){report->substep_change, report->adjoint_growth, report->noise}, 3);
    digest_bytes(a, (size_t[]){report->warning_count, report->caution_count}, 2 * sizeof(size_t));
    pb_gradcheck_free(report);
}

static void optimize(attempt *a, pb_optimize_options options)
{
    options.size = sizeof options, options.iterations = 2, options.threads = 1;
    pb_optimize_result *result = pb_optimize(FILES "task.xml", &options, &a->error);
    if (is_abandoned(a, result)) return;
    for (size_t i = 0; i < result->field_count; i++)
        digest_numbers(a, result->rows[i].data, result->rows[i].length);
    digest_numbers(
        a, (double[]){result->loss, result->initial_loss, (double)result->failed_rollouts}, 3);
    digest_bytes(a, &result->warning_count, sizeof result->warning_count);
    pb_optimize_free(result);
}

void optimize_by_lbfgs(attempt *a)
{
    const pb_variable mass = {sizeof mass, .entries = "body_mass[1]"};
    const pb_variable drive = {sizeof drive, "ctrl", .knots = 4, .spline = PB_SPLINE_CUBIC};
    optimize(a, (pb_optimize_options){.variables = (pb_variable[]){drive, mass},
                                      .variable_count = 2,
                                      .softening = {(double[]){0.01}, .length = 1},
                                      .output = "best.npz",
                                      .report = "best.html"});
}

void optimize_by_adam(attempt *a)
{
    const pb_variable drive = {sizeof drive, "ctrl", .file = FILES "swing.csv"};
    optimize(a, (pb_optimize_options){.model = a->model,
                                      .variables = &drive,
                                      .variable_count = 1,
                                      .method = PB_METHOD_ADAM,
                                      .starts = 2,
                                      .samples = 2,
                                      .output = "best.csv"});
}

void optimize_by_ilqr(attempt *a)
{
    const pb_variable drive = {sizeof drive, .entries = "ctrl"};
    optimize(a, (pb_optimize_options){.model = a->model,
                                      .variables = &drive,
                                      .variable_count = 1,
                                      .method = PB_METHOD_ILQR,
                                      .lookahead = 0.02});
}

static void identify(attempt *a, pb_identify_options options, const char *fitted)
{
    options.size = sizeof options, options.iterations = 2, options.threads = 1;
    options.fit = &fitted, options.fit_count = 1;
    pb_identify_result *result = pb_identify(a->model, &options, &a->error);
    if (is_abandoned(a, result)) return;
    for (size_t i = 0; i < result->estimate_count; i++)
        digest_numbers(a, (double[]){result->estimates[i]->value, result->estimates[i]->error}, 2);
    for (size_t i = 0; i < result->channel_count; i++)
        digest_numbers(a, &result->channels[i]->open_loop_error, 1);
    digest_numbers(a, result->losses, (size_t)result->iterations + 1);
    digest_bytes(a, (size_t[]){result->warning_count, result->note_count}, 2 * sizeof(size_t));
    pb_identify_free(result);
}

void identify_by_jacobians(attempt *a)
{
    identify(a,
             (pb_identify_options){.data = &(pb_log){.path = FILES "swing.csv"},
                                   .data_count = 1,
                                   .holdout = &(pb_log){.path = FILES "swing.npz"},
                                   .holdout_count = 1,
                                   .priors = &(pb_prior){"dof_damping", NAN, 1, true},
                                   .prior_count = 1,
                                   .segment = 0.02,
                                   .report = "fit.html"},
             "dof_damping,body_mass[1]");
}

void identify_by_lbfgs(attempt *a)
{
    const double *const columns[] = {(double[]){0, 0.6, 1.1}, (double[]){0, 0.01, 0.02}};
    const pb_log log = {"trial", (const char *[]){"degrees", "time"}, columns, 2, 3};
    identify(a,
             (pb_identify_options){.data = &log,
                                   .data_count = 1,
                                   .mappings = &(pb_mapping){"qpos", "degrees * pi / 180"},
                                   .mapping_count = 1,
                                   .method = PB_METHOD_LBFGS},
             "dof_damping");
}

// Takes files/grains.scene.xml.
void fit_clouds(attempt *a)
{
    const pb_cloud_series series = {"grains.pos", .pattern = FILES "cloud?.csv"};
    identify(a,
             (pb_identify_options){
                 .clouds = &series, .cloud_count = 1, .rate = 100, .report = "fit.html"},
             "gravity[2]");
}
