// Models that outlive their files, or their process.
#include <locale.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "pullback/rollout.h"
#include "src/io/path.h"
#include "src/io/sources.h"
#include "tests/io/reading.h"

#define WEDGE "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
#define SHAPE(kind, file) "<" kind "><geometry><mesh filename='" file "'/></geometry></" kind ">"

// An include, an attached model with a mesh, and a URDF that finds its meshes in a package.
static void write_scene(void)
{
    assert_int_equal(mkdir("kit", 0700) || mkdir("kit/meshes", 0700), 0);
    write_file("kit/meshes/wedge.obj", WEDGE);
    write_file("kit/meshes/look.obj", "# for looks\n" WEDGE);
    write_file(
        "kit/robot.urdf",
        "<robot name='r'><link name='base'>" SHAPE("collision", "package://kit/meshes/wedge.obj")
            SHAPE("visual", "package://kit/meshes/look.obj") "</link></robot>");
    write_file("kit/part.xml", MUJOCO("<compiler meshdir='meshes'/><asset><mesh file='wedge.obj'/>"
                                      "<mesh file='look.obj'/></asset>" BODY(
                                          "<freejoint/><geom type='mesh' mesh='wedge'/>")));
    write_file("kit/world.xml", MUJOCO(WORLD("<attach model='part' prefix='a/'/>")));
    write_file("scene.xml",
               "<pullback version='1'><include file='kit/world.xml'/>"
               "<asset><model name='part' file='kit/part.xml'/></asset>"
               "<include file='kit/robot.urdf' floating='true' pos='3 0 0'/></pullback>");
}

static pb_model *loaded(pb_model *model, const reading *last)
{
    if (!model) fail_msg("%s", last->error.message);
    return model;
}

static void assert_same_fields(const pb_model *got, const pb_model *wanted)
{
    assert_int_equal(pb_model_field_count(got), pb_model_field_count(wanted));
    for (pb_field field = 0; field < pb_model_field_count(got); field++) {
        double a[256], b[256];
        const size_t length = pb_model_field_info(got, field)->length;
        assert_in_range(length, 0, COUNT(a));
        assert_int_equal(pb_model_get(got, NULL, field, a, length, NULL), PB_OK);
        assert_int_equal(pb_model_get(wanted, NULL, field, b, length, NULL), PB_OK);
        assert_memory_equal(a, b, length * sizeof *a);
    }
}

static void a_reload_needs_neither_the_files_nor_the_folder(void **state)
{
    reading *last = *state;
    write_scene();
    const pb_override own = {"timestep", "0.01"}, more = {"substeps", "4"};
    const pb_load_options options = {sizeof options, &own, 1, .lenient = false};
    pb_model *first = loaded(pb_model_load("scene.xml", &options, &last->error), last);
    assert_int_equal(rename("kit", "gone"), 0);
    write_file("scene.xml", "changed");
    assert_int_equal(chdir("gone"), 0);

    pb_model *second = loaded(pb_model_reload(first, &more, 1, &last->error), last);
    assert_same_fields(second, first);
    assert_int_equal(pb_model_substeps(first), 1);
    pb_model_free(first);
    pb_model *third =
        loaded(pb_model_reload(second, &(pb_override){"substeps", "8"}, 1, &last->error), last);
    assert_true(pb_model_timestep(third) == 0.01);
    assert_int_equal(pb_model_substeps(second), 4);
    assert_int_equal(pb_model_substeps(third), 8);
    assert_holds(pb_model_warning(third, 0), "kit/robot.urdf:1: link");
    assert_null(pb_model_warning(third, 1)); // so the visual meshes are not missed

    assert_null(pb_model_reload(third, &(pb_override){"timestpe", "1"}, 1, &last->error));
    assert_int_equal(last->error.status, PB_ERROR_ARGUMENT);
    assert_holds(last->error.message, "did you mean \"timestep\"");
    pb_model_free(second);
    pb_model_free(third);
}

static void a_file_is_read_late_from_any_folder(void **state)
{
    reading *last = *state;
    write_scene();
    pb_model *model = loaded(pb_model_load("scene.xml", NULL, &last->error), last);
    assert_int_equal(chdir("/"), 0);
    load_report report = sources_late_report(model, &last->memory, &last->error);
    const size_t count = report.sources->count;
    file_text contents;
    assert_int_equal(source_read(&report, &last->memory, "kit/meshes/look.obj", &contents), 0);
    assert_holds(contents.bytes, "# for looks");
    assert_int_equal(report.sources->count, count);
    pb_model_free(model);
}

static void a_packed_model_is_saved_with_copies_of_its_files(void **state)
{
    reading *last = *state;
    write_scene();
    pb_model *first = loaded(pb_model_load("scene.xml", NULL, &last->error), last);
    size_t length;
    void *bytes = pb_model_pack(first, &length, &last->error);
    assert_non_null(bytes);
    assert_int_equal(rename("kit", "gone"), 0);
    assert_null(pb_model_unpack(bytes, length - 1, NULL, 0, NULL));
    pb_model *second = loaded(pb_model_unpack(bytes, length, NULL, 0, &last->error), last);
    pb_pack_free(bytes);
    assert_same_fields(second, first);

    const double gravity[] = {0.1, 0, -1.5};
    const pb_values values = {pb_model_field(second, "gravity", NULL), gravity, 3};
    assert_int_equal(pb_model_save(second, "scene.xml", &values, 1, NULL), PB_ERROR_ARGUMENT);
    use_decimal_comma(last);
    assert_int_equal(pb_model_save(second, "saved.xml", &values, 1, NULL), PB_OK);
    pb_model *saved = loaded(pb_model_load("saved.xml", NULL, &last->error), last);
    assert_non_null(setlocale(LC_NUMERIC, "C"));
    double got[3];
    assert_int_equal(pb_model_get(saved, NULL, values.field, got, 3, NULL), PB_OK);
    assert_memory_equal(got, gravity, sizeof got);

    const pb_values earlier = {values.field, (const double[]){0, 0, -9.81}, 3};
    assert_int_equal(pb_model_save(saved, "saved.xml", &earlier, 1, NULL), PB_OK);
    pb_model_free(saved);
    saved = loaded(pb_model_load("saved.xml", NULL, &last->error), last);
    assert_same_fields(saved, first);
    pb_model_free(saved);
    pb_model_free(second);
    pb_model_free(first);
}

// The last height of the last of four falling balls, on two threads; NaN if that fails.
static double fall(pb_batch *batch, pb_field qpos)
{
    double rows[4 * 2 * 7];
    const pb_buffer observed = {qpos, rows, COUNT(rows)};
    const pb_rollout_options options = {sizeof options,    .steps = 10,  .every = 10,
                                        .envs = 4,         .threads = 2, .observe = &observed,
                                        .observe_count = 1};
    return pb_rollout(batch, &options, NULL) == PB_OK ? rows[COUNT(rows) - 5] : NAN;
}

static void a_forked_child_has_threads_too(void **state)
{
    reading *last = *state;
    const pb_load_options options = {sizeof options, .text = MUJOCO(BODY("<freejoint/>" BALL))};
    pb_model *model = loaded(pb_model_load("ball.xml", &options, &last->error), last);
    pb_batch *batch = pb_batch_new(model, NULL);
    const pb_field qpos = pb_model_field(model, "qpos", NULL);
    const double height = fall(batch, qpos);
    assert_values(&height, -9.81 * 0.002 * 0.002 * 55);
    const pid_t child = fork();
    if (child == 0) {
        (void)alarm(20);
        _exit(fall(batch, qpos) != height);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    assert_true(fall(batch, qpos) == height);
    pb_batch_free(batch);
    pb_model_free(model);
}

static void paths_are_tidied(void **state)
{
    static const char *const cases[][2] = {{"a//b/./c/", "a/b/c"}, {"a/../../b", "../b"},
                                           {"/../a\\b/..", "/a"},  {"/", "/"},
                                           {"a/..", ""},           {"..a/.b/...", "..a/.b/..."}};
    reading *last = *state;
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_string_equal(path_tidy(&last->memory, cases[i][0]), cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READING_TEST(a_reload_needs_neither_the_files_nor_the_folder),
        READING_TEST(a_file_is_read_late_from_any_folder),
        READING_TEST(a_packed_model_is_saved_with_copies_of_its_files),
        READING_TEST(a_forked_child_has_threads_too),
        READING_TEST(paths_are_tidied),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
