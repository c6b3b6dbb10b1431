// Wherever memory is refused, the call fails with PB_ERROR_MEMORY, leaks nothing, and leaves its
// objects as they were. PULLBACK_SLOW_TESTS=1 refuses every request, and not a sample.
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/memory/commands.h"
#include "tests/memory/refusals.h"
#include "tests/support/testing.h"

#define EXAMPLES SOURCE_ROOT "/examples/scenes/"
#define HEAVY "{robot,matter,meshes,hybrid,sap,patches,ipc,senses}"

static bool is_slow;

static int faults_of(const char *name, scenario *run, const char *pattern, refusal_choice choice)
{
    glob_t found;
    // NOLINTNEXTLINE(concurrency-mt-unsafe)
    require(glob(pattern, GLOB_BRACE, NULL, &found) == 0, "nothing is like %s", pattern);
    int faults = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char label[256];
        (void)snprintf(label, sizeof label, "%s of %s", name, strrchr(found.gl_pathv[i], '/') + 1);
        faults += count_faults(label, run, found.gl_pathv[i], choice);
    }
    globfree(&found);
    return faults;
}

#define FAULTS(run, names, choice) \
    faults_of(#run, run, TINY_FILES names, is_slow ? WITH_LIBRARIES : (choice))
#define TINY_FAULTS(run, names) FAULTS(run, names, SAMPLED)
#define EXAMPLE_FAULTS(run) faults_of(#run, run, EXAMPLES "*.xml", NEW_STACKS)

static void loading_survives(void **state)
{
    (void)state;
    assert_int_equal(FAULTS(load_scene_file, "{air,net}.scene.xml", EVERY) +
                         TINY_FAULTS(load_scene_file, "{" HEAVY ".scene.xml,arm.urdf}"),
                     0);
}

static void copying_survives(void **state)
{
    (void)state;
    assert_int_equal(FAULTS(copy_model, "swing.scene.xml", EVERY), 0);
}

static void steps_and_tapes_survive(void **state)
{
    (void)state;
    assert_int_equal(FAULTS(step_both_ways, "{air,net}.scene.xml", EVERY) +
                         TINY_FAULTS(step_both_ways, HEAVY ".scene.xml"),
                     0);
}

static void batches_and_jacobians_survive(void **state)
{
    (void)state;
    assert_int_equal(TINY_FAULTS(roll_batch, "robot.scene.xml") +
                         TINY_FAULTS(find_jacobians, "robot.scene.xml"),
                     0);
}

static void writers_survive(void **state)
{
    (void)state;
    assert_int_equal(TINY_FAULTS(write_replay, "{robot,matter,air}.scene.xml") +
                         TINY_FAULTS(write_series, "{robot,matter,air}.scene.xml") +
                         TINY_FAULTS(write_snapshot, "swing.scene.xml") +
                         TINY_FAULTS(record_steps, "swing.scene.xml") +
                         TINY_FAULTS(write_surfaces, "matter.scene.xml") +
                         TINY_FAULTS(measure_distances, "swing.scene.xml"),
                     0);
}

static void the_gradient_check_survives(void **state)
{
    (void)state;
    assert_int_equal(TINY_FAULTS(check_gradients, "swing.scene.xml"), 0);
}

static void optimization_survives(void **state)
{
    (void)state;
    assert_int_equal(TINY_FAULTS(optimize_by_lbfgs, "swing.scene.xml") +
                         TINY_FAULTS(optimize_by_adam, "swing.scene.xml") +
                         TINY_FAULTS(optimize_by_ilqr, "swing.scene.xml"),
                     0);
}

static void identification_survives(void **state)
{
    (void)state;
    assert_int_equal(TINY_FAULTS(identify_by_jacobians, "swing.scene.xml") +
                         TINY_FAULTS(identify_by_lbfgs, "swing.scene.xml") +
                         TINY_FAULTS(fit_clouds, "grains.scene.xml"),
                     0);
}

static int faults_of_commands(const char *const *lines, size_t count, refusal_choice choice)
{
    int faults = 0;
    for (size_t i = 0; i < count; i++) {
        choose_command(lines[i]);
        faults += count_faults(lines[i], run_chosen_command, TINY_FILES "swing.scene.xml", choice);
    }
    return faults;
}

static void each_command_survives(void **state)
{
    (void)state;
    static const char *const lines[] = {
        "info @swing.scene.xml --fields qpos,body_* --set body_mass[1]=2 --option gravity=0+0+-1",
        "run @swing.scene.xml --steps 2 --output rows.csv --snapshot end.snapshot",
        "gradcheck @swing.scene.xml --steps 2 --wrt qpos --each-entry --json",
        "optimize @push.xml --iterations 2 --softening 0.01,0 --json",
        ("identify @swing.scene.xml --data @swing.csv --holdout @swing.csv --fit dof_damping "
         "--iterations 2 --mapping ctrl[drive]=2*ctrl[drive] --json"),
        "mesh @corner.msh --output corner.vtu"};
    assert_int_equal(faults_of_commands(lines, COUNT(lines), is_slow ? EVERY : SAMPLED), 0);
}

static void the_commands_other_ways_survive(void **state)
{
    (void)state;
    if (!is_slow) skip();
    static const char *const light[] = {
        "run @swing.scene.xml --steps 2 --keyframe raised --set ctrl=0.1",
        "run @swing.scene.xml --steps 2 --observe qpos,xpos --json",
        "run @swing.scene.xml --steps 2 --output rows.npz --report run.html",
        "run @swing.scene.xml --steps 1 --output rows.pvd",
        "gradcheck @swing.scene.xml --steps 2 --wrt qpos,ctrl --report check.html",
        "optimize @push.xml --iterations 2 --output best.csv --observe xpos --report best.html",
        ("identify @swing.scene.xml --data @swing.csv --fit dof_damping body_mass[1] --iterations "
         "2 "
         "--bounds dof_damping=0:1 --prior body_mass[1]=10% --weight qpos=100 --output fitted.xml "
         "--report fit.html"),
        "mesh --shape box --size 1,1,1 --spacing 1 --output box.msh",
        "mesh --outline 0,0+1,0+1,1+0,1 --hole circle+0.5+0.5+0.2 --spacing 0.4 --json",
        "mesh @corner.obj --fill --spacing 0.3",
        "mesh @cloud0.csv --particles --spacing 0.02 --output liquid.obj"};
    static const char *const heavy[] = {"info @robot.scene.xml", "info @matter.scene.xml",
                                        "info @matter.scene.xml --json",
                                        "run @matter.scene.xml --steps 1 --surface liquid.ply",
                                        "mesh @matter.scene.xml --body sheet"};
    assert_int_equal(faults_of_commands(light, COUNT(light), EVERY) +
                         faults_of_commands(heavy, COUNT(heavy), NEW_STACKS),
                     0);
}

static void the_examples_survive(void **state)
{
    (void)state;
    if (!is_slow) skip();
    assert_int_equal(EXAMPLE_FAULTS(load_scene_file) + EXAMPLE_FAULTS(step_both_ways) +
                         EXAMPLE_FAULTS(copy_model) + EXAMPLE_FAULTS(write_replay) +
                         EXAMPLE_FAULTS(write_series),
                     0);
}

// An argument is a pattern of the tests to run. The program starts here, as main() is the
// command's.
int __wrap_main(int count, char **arguments) // NOLINT(clang-diagnostic-reserved-identifier)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(loading_survives),
                                       cmocka_unit_test(copying_survives),
                                       cmocka_unit_test(steps_and_tapes_survive),
                                       cmocka_unit_test(batches_and_jacobians_survive),
                                       cmocka_unit_test(writers_survive),
                                       cmocka_unit_test(the_gradient_check_survives),
                                       cmocka_unit_test(optimization_survives),
                                       cmocka_unit_test(identification_survives),
                                       cmocka_unit_test(each_command_survives),
                                       cmocka_unit_test(the_commands_other_ways_survive),
                                       cmocka_unit_test(the_examples_survive)};
    is_slow = getenv("PULLBACK_SLOW_TESTS"); // NOLINT(concurrency-mt-unsafe)
    if (count > 1) cmocka_set_test_filter(arguments[1]);
    char folder[] = "/tmp/pullback-memory-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0) return 1;
    const int failures = cmocka_run_group_tests_name("memory", tests, NULL, NULL);
    print_endings();
    return rmdir(folder) != 0 || failures;
}
