// pb_identify on a top with sensors, from logs in memory, and the dense kernels under it.
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "pullback/pullback.h"
#include "src/jobs/random.h"
#include "src/math/dense.h"
#include "tests/support/testing.h"

enum { ROWS = 61, COLUMNS = 9 };

static const char top[] =
    "<mujoco><option timestep='0.01'/><worldbody><body name='top'>"
    "<joint name='ball' type='ball' damping='0.01'/><site name='imu'/>"
    "<inertial pos='0.02 0 -0.2' mass='1' diaginertia='0.03 0.025 0.02'/></body></worldbody>"
    "<sensor><gyro name='gyro' site='imu'/></sensor></mujoco>";

static const char *const names[COLUMNS] = {"t",
                                           "w",
                                           "x",
                                           "y",
                                           "z",
                                           "sensordata[gyro.x]",
                                           "sensordata[gyro.y]",
                                           "sensordata[gyro.z]",
                                           "qfrc_applied[0]"};
static const pb_mapping orientation = {"qpos", "w, x, y, z"};
static const char *const unknowns[] = {"body_mass[top]", "body_inertia[top][2]"};
static const pb_method methods[] = {PB_METHOD_LM, PB_METHOD_LBFGS};

typedef struct {
    pb_model *model;
    double values[COLUMNS][ROWS];
    const double *columns[COLUMNS];
    pb_log log;
    pb_identify_options options;
} rig;

static void record(rig *r, double mass)
{
    pb_model *model = r->model = load_scene(top, "");
    pb_sim *sim = pb_sim_new(model, NULL, NULL);
    assert_ok(
        pb_set(sim, pb_model_field(model, "body_mass", NULL), (double[]){0, mass}, 2, &error));
    assert_ok(pb_set(sim, pb_model_field(model, "qvel", NULL), (double[]){1, -2, 5}, 3, &error));
    for (int row = 0; row < ROWS; row++) {
        double cells[COLUMNS] = {0.01 * row, [8] = sin(0.2 * row)};
        assert_ok(pb_set(sim, pb_model_field(model, "qfrc_applied", NULL),
                         (double[]){cells[8], 0, 0}, 3, &error));
        assert_ok(pb_get(sim, pb_model_field(model, "qpos", NULL), cells + 1, 4, &error));
        assert_ok(pb_get(sim, pb_model_field(model, "sensordata", NULL), cells + 5, 3, &error));
        assert_ok(pb_step(sim, &error));
        for (int k = 0; k < COLUMNS; k++) r->values[k][row] = cells[k];
    }
    pb_sim_free(sim);
    for (int k = 0; k < COLUMNS; k++) r->columns[k] = r->values[k];
    r->log = (pb_log){"spin", names, r->columns, COLUMNS, ROWS};
    r->options = (pb_identify_options){.size = sizeof r->options,
                                       .data = &r->log,
                                       .data_count = 1,
                                       .fit = unknowns,
                                       .fit_count = 2,
                                       .mappings = &orientation,
                                       .mapping_count = 1};
}

// Steps diverge while the top's mass lies within this band.
static struct {
    pb_field field;
    double low, high;
    atomic_long hits;
} unstable;

// NOLINTBEGIN(clang-diagnostic-reserved-identifier): the linker's names
pb_status __real_pb_step(pb_sim *sim, pb_error *error);

pb_status __wrap_pb_step(pb_sim *sim, pb_error *error)
{
    double masses[2] = {0};
    if (unstable.high > 0) TRY(pb_get(sim, unstable.field, masses, 2, error));
    if (!(masses[1] > unstable.low && masses[1] < unstable.high)) return __real_pb_step(sim, error);
    unstable.hits++;
    return error_set(error, PB_ERROR_DIVERGED, "it diverged");
}
// NOLINTEND(clang-diagnostic-reserved-identifier)

static pb_identify_result *fit_of(const rig *r)
{
    pb_error error;
    pb_identify_result *result = pb_identify(r->model, &r->options, &error);
    require(result, "%s", error.message);
    return result;
}

static void both_methods_find_the_truth_and_write_a_report(void **state)
{
    (void)state;
    rig r;
    record(&r, 1.5);
    char folder[] = "/tmp/pullback-XXXXXX", path[64];
    require(mkdtemp(folder), "no folder");
    (void)snprintf(path, sizeof path, "%s/fit.html", folder);
    r.options.report = path;
    r.options.holdout = &r.log;
    r.options.holdout_count = 1;
    for (size_t m = 0; m < COUNT(methods); m++) {
        r.options.method = methods[m];
        pb_identify_result *result = fit_of(&r);
        assert_close(result->estimates[0]->value, 1.5, 1e-6);
        assert_close(result->estimates[1]->value, 0.02, 1e-7);
        assert_close(result->values[0].data[1], 1.5, 1e-6);
        assert_int_equal(result->channel_count, 4);
        assert_int_equal(result->trials[0]->segment_count, 2);
        assert_true(result->trials[1]->holdout &&
                    result->channels[0]->holdout_open_loop_error < 1e-5);
        assert_int_equal(unlink(path), 0);
        pb_identify_free(result);
    }
    assert_int_equal(rmdir(folder), 0);
    pb_model_free(r.model);
}

// The truth lies within the band, so the search must keep meeting it, and end at its edge.
static void a_diverging_point_makes_the_search_back_off(void **state)
{
    (void)state;
    rig r;
    record(&r, 1.5);
    r.options.iterations = 100;
    for (size_t m = 0; m < COUNT(methods); m++) {
        r.options.method = methods[m];
        unstable.field = pb_model_field(r.model, "body_mass", NULL);
        unstable.low = 1.3;
        unstable.high = INFINITY;
        unstable.hits = 0;
        pb_identify_result *result = fit_of(&r);
        unstable.high = 0;
        assert_true(unstable.hits > 0);
        assert_true(result->estimates[0]->value > 1.25 && result->estimates[0]->value <= 1.3);
        pb_identify_free(result);
    }
    pb_model_free(r.model);
}

static pb_status outcome_of(const pb_model *model, const pb_identify_options *options,
                            pb_error *error)
{
    pb_identify_result *result = pb_identify(model, options, error);
    pb_identify_free(result);
    return result ? PB_OK : error->status;
}

static bool stops_at_once(void *context, const pb_progress *progress)
{
    (void)context;
    return isnan(progress->loss);
}

static void bad_options_are_refused(void **state)
{
    (void)state;
    rig r;
    record(&r, 1);
    assert_fails(outcome_of(NULL, &r.options, &error), PB_ERROR_ARGUMENT, "model is NULL");
    assert_fails(outcome_of(r.model, NULL, &error), PB_ERROR_ARGUMENT, "no data");
    r.options.prior_count = 1;
    assert_fails(outcome_of(r.model, &r.options, &error), PB_ERROR_ARGUMENT, "is NULL");
    r.options.prior_count = 0;
    r.options.method = PB_METHOD_ADAM;
    assert_fails(outcome_of(r.model, &r.options, &error), PB_ERROR_ARGUMENT, "lm or lbfgs");
    r.options.method = PB_METHOD_DEFAULT;
    r.options.progress = stops_at_once;
    assert_fails(outcome_of(r.model, &r.options, &error), PB_ERROR_INTERRUPTED, "interrupted");
    r.values[1][7] = r.values[2][7] = r.values[3][7] = r.values[4][7] = 0;
    assert_fails(outcome_of(r.model, &r.options, &error), PB_ERROR_ARGUMENT,
                 "spin, row 7: qpos[ball.qw..qz] has length 0");
    r.options.mappings = &(pb_mapping){"qpos[0:3]", "w, x, y"};
    assert_fails(outcome_of(r.model, &r.options, &error), PB_ERROR_ARGUMENT, "needs all four");
    pb_model_free(r.model);
}

static void dense_products_are_the_plain_sums(void **state)
{
    (void)state;
    enum { MOST = 28, INNER = 5 };
    random_stream stream = {1};
    double a[MOST * INNER], b[INNER * MOST];
    for (int i = 0; i < MOST * INNER; i++) {
        a[i] = random_weight(&stream);
        b[i] = random_weight(&stream);
    }
    for (size_t width = 4; width <= MOST; width += 4) {
        const size_t rows = width - 1;
        double product[MOST * MOST] = {0}, gram[MOST * MOST] = {0};
        dense_multiply_add(product, a, b, rows, INNER, width);
        dense_gram_add(gram, -1, b, INNER, width, width);
        for (size_t i = 0; i < width; i++)
            for (size_t j = 0; j < width; j++) {
                double sum = 0, square = 0;
                for (size_t k = 0; k < INNER; k++) {
                    sum += i < rows ? a[i * INNER + k] * b[k * width + j] : 0;
                    square -= b[k * width + i] * b[k * width + j];
                }
                assert_close(product[i * width + j], sum, 1e-14);
                if (j <= i) assert_close(gram[i * width + j], square, 1e-14);
            }
    }
}

SUITE(identify, cmocka_unit_test(both_methods_find_the_truth_and_write_a_report),
      cmocka_unit_test(a_diverging_point_makes_the_search_back_off),
      cmocka_unit_test(bad_options_are_refused),
      cmocka_unit_test(dense_products_are_the_plain_sums))
