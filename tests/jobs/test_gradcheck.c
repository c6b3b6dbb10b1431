// gradcheck on the engine, as it is and with faults that the linker's --wrap puts into it.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <string.h>

#include "adjoint/rigid/passive.h"
#include "pullback/pullback.h"

#define QUADRUPED SCENES "/quadruped.xml"

// Scales one value of the only gradient that a backward pass returns.
static struct {
    bool active;
    size_t index;
    double factor;
} spoiled;

static bool misplaces_damping;

// NOLINTBEGIN(clang-diagnostic-reserved-identifier): the linker chooses these names.
__typeof__(pb_rollout_back) __real_pb_rollout_back, __wrap_pb_rollout_back;

pb_status __wrap_pb_rollout_back(pb_batch *batch, const pb_values *cotangents,
                                 size_t cotangent_count, const pb_buffer *gradients,
                                 size_t gradient_count, pb_error *error)
{
    const pb_status status = __real_pb_rollout_back(batch, cotangents, cotangent_count, gradients,
                                                    gradient_count, error);
    if (spoiled.active) gradients[0].data[spoiled.index] *= spoiled.factor;
    return status;
}

__typeof__(passive_force_adjoint) __real_passive_force_adjoint, __wrap_passive_force_adjoint;

// The fault: the cotangent of the joints' damping goes astray.
void __wrap_passive_force_adjoint(const rigid_system *system, const rigid_state *state,
                                  const linkage *tendons, const double *force_bar,
                                  const rigid_state *state_bar, linkage_bar *tendons_bar,
                                  const rigid_parameters *parameters_bar)
{
    rigid_parameters given = *parameters_bar;
    if (misplaces_damping) given.dof_damping = given.dof_armature;
    __real_passive_force_adjoint(system, state, tendons, force_bar, state_bar, tendons_bar, &given);
}
// NOLINTEND(clang-diagnostic-reserved-identifier)

static pb_model *load(const char *path, const char *text)
{
    const pb_override tight = {"tolerance", "1e-14"};
    const pb_load_options options = {
        .size = sizeof options, .overrides = &tight, .override_count = 1, .text = text};
    pb_error error;
    pb_model *model = pb_model_load(path, &options, &error);
    if (!model) fail_msg("%s", error.message);
    return model;
}

static pb_gradcheck_result *check(const pb_model *model, const char *name,
                                  pb_gradcheck_options options)
{
    const pb_field field = pb_model_field(model, name, NULL);
    options.size = sizeof options;
    options.wrt = &field;
    options.wrt_count = 1;
    if (options.steps == 0) options.steps = 20;
    if (options.threads == 0) options.threads = 1;
    pb_error error;
    pb_gradcheck_result *report = pb_gradcheck(model, &options, &error);
    if (!report) fail_msg("%s", error.message);
    return report;
}

static pb_gradcheck_row row_of(const pb_model *model, const char *name,
                               pb_gradcheck_options options)
{
    pb_gradcheck_result *report = check(model, name, options);
    assert_int_equal(report->row_count, 1);
    const pb_gradcheck_row row = *report->rows[0];
    pb_gradcheck_free(report);
    return row;
}

static const pb_gradcheck_options plain = {0};

static void a_faulty_adjoint_kernel_is_caught_in_the_fields_that_it_touches(void **state)
{
    (void)state;
    pb_model *model = load(QUADRUPED, NULL);
    for (int faulty = 0; faulty < 2; faulty++) {
        misplaces_damping = faulty;
        const pb_verdict expected = faulty ? PB_VERDICT_WRONG : PB_VERDICT_RIGHT;
        assert_int_equal(row_of(model, "dof_damping", plain).verdict, expected);
        assert_int_equal(row_of(model, "dof_armature", plain).verdict, expected);
        assert_int_equal(row_of(model, "jnt_stiffness", plain).verdict, PB_VERDICT_RIGHT);
    }
    misplaces_damping = false;
    pb_model_free(model);
}

static void one_spoiled_value_is_found_and_named(void **state)
{
    (void)state;
    const struct {
        const char *field;
        long entry, step;
    } cases[] = {
        {"body_mass", 4, -1},        // a shank, 25 times lighter than the trunk
        {"body_inertia", 13, -1},    // 0.0004 kg m^2
        {"geom_solimp", 32, -1},     // a foot's width, 200 times less than its power
        {"dof_frictionloss", 2, -1}, // on its bound
        {"ctrl", 4, 19},             // the last step's
        {"xfrc_applied", 8, 11},
    };
    pb_model *model = load(QUADRUPED, NULL);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_equal(row_of(model, cases[i].field, plain).verdict, PB_VERDICT_RIGHT);
        const size_t length =
            pb_model_field_info(model, pb_model_field(model, cases[i].field, NULL))->length;
        for (int zero = 0; zero < 2; zero++) {
            spoiled.active = true;
            spoiled.index = cases[i].entry + (cases[i].step < 0 ? 0 : cases[i].step) * length;
            spoiled.factor = zero ? 0 : 1.01;
            const pb_gradcheck_row row = row_of(model, cases[i].field, plain);
            spoiled.active = false;
            assert_int_equal(row.verdict, PB_VERDICT_WRONG);
            assert_int_equal(row.entry, cases[i].entry);
            assert_int_equal(row.step, cases[i].step);
            assert_true(fabs(row.gradient / row.difference - spoiled.factor) < 1e-3);
        }
    }
    pb_model_free(model);
}

// Two boxes slide on a floor. The first has the floor's own friction.
static const char *const sliding =
    "<mujoco><worldbody><geom type='plane' size='1 1 1' friction='0.5'/>"
    "<body pos='0 0 0.099'><freejoint/><geom type='box' size='.1 .1 .1' friction='0.5'/></body>"
    "<body pos='0 1 0.099'><freejoint/><geom type='box' size='.1 .1 .1' friction='0.7'/></body>"
    "</worldbody><keyframe><key name='go' qvel='1 0 0 0 0 0 1 0 0 0 0 0'/></keyframe></mujoco>";

static void a_tie_is_non_smooth_and_hides_no_other_entry(void **state)
{
    (void)state;
    pb_model *model = load("sliding", sliding);
    pb_gradcheck_result *report =
        check(model, "geom_friction", (pb_gradcheck_options){.keyframe = "go", .each_entry = true});
    const pb_verdict expected[9] = {
        [0] = PB_VERDICT_NON_SMOOTH, [3] = PB_VERDICT_NON_SMOOTH, [6] = PB_VERDICT_RIGHT};
    assert_int_equal(report->row_count, 9);
    for (int i = 0; i < 9; i++) {
        assert_int_equal(report->rows[i]->entry, i);
        assert_int_equal(report->rows[i]->verdict, expected[i]);
    }
    pb_gradcheck_free(report);

    const pb_gradcheck_options moving = {.keyframe = "go"};
    const pb_gradcheck_row whole = row_of(model, "geom_friction", moving);
    const size_t counts[4] = {
        [PB_VERDICT_NO_EFFECT] = 6, [PB_VERDICT_RIGHT] = 1, [PB_VERDICT_NON_SMOOTH] = 2};
    assert_int_equal(whole.verdict, PB_VERDICT_NON_SMOOTH);
    assert_memory_equal(whole.counts, counts, sizeof counts);

    spoiled.active = true;
    spoiled.index = 6;
    spoiled.factor = 1.01;
    assert_int_equal(row_of(model, "geom_friction", moving).verdict, PB_VERDICT_WRONG);
    spoiled.active = false;
    pb_model_free(model);
}

static void zero_friction_loss_is_checked_from_one_side(void **state)
{
    (void)state;
    pb_model *model = load(SCENES "/cartpole.xml", NULL);
    const pb_gradcheck_row row =
        row_of(model, "dof_frictionloss", (pb_gradcheck_options){.keyframe = "tilted"});
    assert_int_equal(row.counts[PB_VERDICT_RIGHT], 2);
    assert_true(row.one_sided);
    pb_model_free(model);
}

static void inputs_move_unless_they_are_given(void **state)
{
    (void)state;
    pb_model *model = load(SCENES "/cartpole.xml", NULL);
    double controls[20] = {0};
    pb_values given = {pb_model_field(model, "ctrl", NULL), controls, 1};
    const pb_gradcheck_options held = {.values = &given, .value_count = 1};
    assert_int_equal(row_of(model, "actuator_gear", plain).verdict, PB_VERDICT_RIGHT);
    assert_int_equal(row_of(model, "actuator_gear", held).verdict, PB_VERDICT_NO_EFFECT);
    controls[7] = 0.5;
    given.length = 20;
    assert_int_equal(row_of(model, "actuator_gear", held).verdict, PB_VERDICT_RIGHT);
    pb_model_free(model);
}

static void chaos_gives_a_warning_and_nothing_wrong(void **state)
{
    (void)state;
    pb_model *model = load("double pendulum",
                           "<mujoco><option timestep='0.005' integrator='RK4'/><worldbody><body "
                           "euler='0 10 0'><joint axis='0 1 0'/>"
                           "<geom pos='0 0 .1' size='.03'/><body pos='0 0 .1'><joint axis='0 1 0'/>"
                           "<geom pos='.02 0 .1' size='.03'/></body></body></worldbody></mujoco>");
    for (long steps = 750; steps <= 3000; steps *= 2) {
        pb_gradcheck_result *report = check(model, "qpos", (pb_gradcheck_options){.steps = steps});
        assert_int_not_equal(report->rows[0]->verdict, PB_VERDICT_WRONG);
        if (steps == 3000) {
            assert_int_equal(report->rows[0]->verdict, PB_VERDICT_NON_SMOOTH);
            assert_int_equal(report->warning_count, 1);
            assert_non_null(strstr(report->warnings[0], "chaotic"));
        }
        pb_gradcheck_free(report);
    }
    pb_model_free(model);
}

// The slider starts just short of where a state counts as diverged, and the longer trials pass it.
static void a_failed_trial_only_costs_its_rung(void **state)
{
    (void)state;
    pb_model *model = load("edge", "<mujoco><worldbody><body>"
                                   "<joint type='slide' axis='1 0 0' ref='9.999999e9'/>"
                                   "<geom size='.1'/></body></worldbody></mujoco>");
    pb_gradcheck_result *report = check(model, "qpos", plain);
    assert_int_equal(report->rows[0]->verdict, PB_VERDICT_RIGHT);
    assert_true(report->failed_rollouts > 0);
    pb_gradcheck_free(report);
    pb_model_free(model);
}

static void the_thread_count_changes_no_bit(void **state)
{
    (void)state;
    pb_model *model = load(QUADRUPED, NULL);
    const pb_gradcheck_row one = row_of(model, "qvel", plain);
    const pb_gradcheck_row two = row_of(model, "qvel", (pb_gradcheck_options){.threads = 2});
    assert_true(one.gradient == two.gradient && one.difference == two.difference);
    pb_model_free(model);
}

static bool stop_halfway(void *context, const pb_progress *progress)
{
    (void)context;
    return progress->done >= 0.5;
}

static void assert_refused(const pb_model *model, pb_gradcheck_options options, pb_status status,
                           const char *words)
{
    options.size = sizeof options;
    pb_error error;
    assert_null(pb_gradcheck(model, &options, NULL));
    assert_null(pb_gradcheck(model, &options, &error));
    assert_int_equal(error.status, status);
    assert_non_null(strstr(error.message, words));
}

static void bad_options_and_interruption_are_errors(void **state)
{
    (void)state;
    pb_model *model = load(SCENES "/cartpole.xml", NULL);
    const pb_field missing = -1;
    const pb_values short_control = {pb_model_field(model, "ctrl", NULL), (double[]){0, 0}, 2};
    assert_refused(NULL, plain, PB_ERROR_ARGUMENT, "model");
    assert_refused(model, (pb_gradcheck_options){.steps = -1}, PB_ERROR_ARGUMENT, "negative");
    assert_refused(model, (pb_gradcheck_options){.wrt = &missing, .wrt_count = 1},
                   PB_ERROR_ARGUMENT, "no field -1");
    assert_refused(model, (pb_gradcheck_options){.values = &short_control, .value_count = 1},
                   PB_ERROR_ARGUMENT, "ctrl");
    assert_refused(model,
                   (pb_gradcheck_options){.steps = 2, .threads = 1, .progress = stop_halfway},
                   PB_ERROR_INTERRUPTED, "interrupted");
    pb_model_free(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_faulty_adjoint_kernel_is_caught_in_the_fields_that_it_touches),
        cmocka_unit_test(one_spoiled_value_is_found_and_named),
        cmocka_unit_test(a_tie_is_non_smooth_and_hides_no_other_entry),
        cmocka_unit_test(zero_friction_loss_is_checked_from_one_side),
        cmocka_unit_test(inputs_move_unless_they_are_given),
        cmocka_unit_test(chaos_gives_a_warning_and_nothing_wrong),
        cmocka_unit_test(a_failed_trial_only_costs_its_rung),
        cmocka_unit_test(the_thread_count_changes_no_bit),
        cmocka_unit_test(bad_options_and_interruption_are_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
