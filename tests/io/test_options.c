// <option>, <flag> and overrides.
#include "tests/io/reading.h"

#define OVERRIDING(scene, ...)                                          \
    ((pb_load_options){.text = (scene),                                 \
                       .overrides = (const pb_override[]){__VA_ARGS__}, \
                       .override_count = COUNT(((const pb_override[]){__VA_ARGS__}))})

static void later_sections_add_to_earlier_ones(void **state)
{
    const reading *last = *state;
    const rigid_options *options =
        &read_scene(
             *state,
             "<pullback version='1' model='m'><option timestep='0.01' substeps='4' solver='CG'/>"
             "<option integrator='RK4' iterations='500'><flag passive='disable' "
             "limit='disable'/></option></pullback>")
             ->options;
    assert_string_equal(last->scene.name, "m");
    assert_values(&last->scene.timestep, 0.01);
    assert_int_equal(last->scene.substeps, 4);
    assert_int_equal(options->method, METHOD_CG);
    assert_int_equal(options->integrator, INTEGRATOR_RK4);
    assert_int_equal(options->iterations, 500);
    assert_false(options->flags.spring || options->flags.damper || options->flags.limit);
    assert_true(options->flags.contact && options->flags.eulerdamp);
}

static void overrides_replace_what_would_be_refused(void **state)
{
    reading *last = *state;
    const pb_load_options given = OVERRIDING(
        MUJOCO("<option cone='elliptic' integrator='implicit' solver='PGS' iterations='1' "
               "density='1' noslip_iterations='3'/>"),
        {"cone", "Pyramidal"}, {"integrator", "rk4"}, {"solver", "newton"}, {"iterations", "3"},
        {"density", "0"}, {"noslip_iterations", "0"}, {"ls_iterations", "100"},
        {"tolerance", "1e-14"}, {"substeps", "2"}, {"gravity", "1 2 3"}, {"gravity", "DISABLE"});
    assert_int_equal(try_reading(last, "a.xml", given), PB_OK);
    const rigid_options *options = &last->scene.rigid.options;
    assert_int_equal(last->report.warning_count, 0);
    assert_int_equal(options->integrator, INTEGRATOR_RK4);
    assert_int_equal(options->iterations, 3);
    assert_int_equal(last->scene.substeps, 2);
    assert_true(options->tolerance == 1e-14);
    assert_values(options->gravity, 1, 2, 3);
    assert_false(options->flags.gravity);
}

static void bad_overrides_are_named(void **state)
{
    static const struct {
        pb_override given;
        const char *message;
    } cases[] = {
        {{"timstep", "1"}, "override: unknown option \"timstep\" (did you mean \"timestep\"?)"},
        {{"contacts", "disable"}, "(did you mean \"contact\"?)"},
        {{"jacobain", "disable"}, "(did you mean \"jacobian\"?)"},
        {{"sensornoize", "1"}, "(did you mean \"sensornoise\"?)"},
        {{"", "1"}, "unknown option \"\""},
        {{"timestep", "0"}, "timestep must be positive"},
        {{"timestep", ""}, "timestep takes 1 number, not 0"},
        {{"timestep", "nan"}, "timestep: \"nan\" is not a finite number"},
        {{"timestep", "enable"}, "timestep: \"enable\" is not a number"},
        {{"gravity", "-9.81"}, "gravity takes 3 numbers, not 1"},
        {{"substeps", "0"}, "substeps must be at least 1"},
        {{"iterations", "0"}, "iterations must be at least 1"},
        {{"iterations", "2.5"}, "iterations: \"2.5\" is not a whole number"},
        {{"ls_iterations", "many"}, "ls_iterations: \"many\" is not a number"},
        {{"contact", "off"}, "contact is \"off\", but must be one of: disable enable"},
        {{"integrator", "eular"}, "(did you mean \"Euler\"?)"},
        {{"actuatorgroupdisable", "31"}, "groups from 0 to 30"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_refused(*state, "a.xml", OVERRIDING("<mujoco/>", cases[i].given), PB_ERROR_ARGUMENT,
                       cases[i].message);
    assert_refused(*state, "a.xml", OVERRIDING("<mujoco/>", {"sleep", "enable"}),
                   PB_ERROR_UNSUPPORTED, "a.xml: override: sleep=\"enable\" is not supported");
}

static void the_public_call_checks_its_arguments(void **state)
{
    pb_error *error = &((reading *)*state)->error;
    assert_null(pb_model_load(NULL, NULL, error));
    assert_int_equal(error->status, PB_ERROR_ARGUMENT);
    assert_null(pb_model_load("gone.xml", NULL, NULL));
    pb_override change = {"timestep", NULL};
    const pb_load_options options = {.size = sizeof options,
                                     .overrides = &change,
                                     .override_count = 1,
                                     .text = MUJOCO("<option solver='PGS'/>" HINGED)};
    assert_null(pb_model_load("a.xml", &options, error));
    assert_holds(error->message, "override 0");
    change.value = "0.25";
    pb_model *model = pb_model_load("folder/a.xml", &options, error);
    assert_non_null(model);
    assert_true(pb_model_timestep(model) == 0.25);
    assert_string_equal(pb_model_name(model), "a.xml");
    assert_holds(pb_model_warning(model, 0), "PGS");
    pb_model_free(model);
}

static void replacements_are_reported(void **state)
{
    assert_int_equal(read_scene(*state, MUJOCO("<option solver='PGS'/>"))->options.method,
                     METHOD_NEWTON);
    assert_warned_once(*state, "scene.xml:1: option: the PGS solver is replaced");
    assert_int_equal(read_scene(*state, MUJOCO("<option iterations='1'/>"))->options.iterations,
                     100);
    assert_warned_once(*state, "iterations is raised");
    read_scene(*state, MUJOCO("<option noslip_iterations='2'/>"));
    assert_warned_once(*state, "noslip_iterations");
    read_scene(*state, MUJOCO("<sensor><clock/><user dim='2'/></sensor><sensor><clock/></sensor>"));
    assert_warned_once(*state, "it reads zero");
    const rigid_description *rigid =
        read_scene(*state, MUJOCO(WORLD("<geom size='1' solref='-5'/>")));
    assert_values(rigid->geoms[0].softness.solref, 0.02, 1);
    assert_warned_once(*state, "solref has mixed signs");
}

static void the_override_flag_reaches_geoms_and_pairs(void **state)
{
    const rigid_description *rigid = read_scene(
        *state,
        MUJOCO("<option o_margin='0.2' o_solref='0.1 2' o_friction='3 3 4'><flag "
               "override='enable'/></option>" WORLD(
                   BALL "<geom name='h' size='1' solimp='0.1'/>") "<contact><pair geom1='g' "
                                                                  "geom2='h'/></contact>"));
    assert_values(&rigid->geoms[1].margin, 0.1);
    assert_values(rigid->geoms[1].friction, 3, 4, 0.0001);
    assert_values(rigid->geoms[1].softness.solimp, 0.9);
    assert_values(&rigid->pairs[0].margin, 0.2);
    assert_values(rigid->pairs[0].softness.solref, 0.1, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READING_TEST(later_sections_add_to_earlier_ones),
        READING_TEST(overrides_replace_what_would_be_refused),
        READING_TEST(bad_overrides_are_named),
        READING_TEST(the_public_call_checks_its_arguments),
        READING_TEST(replacements_are_reported),
        READING_TEST(the_override_flag_reaches_geoms_and_pairs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
