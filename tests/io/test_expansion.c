// <replicate> and <attach>: what is copied, what is named wrongly, and the limits.
#include <stdio.h>
#include <sys/stat.h>

#include "tests/io/reading.h"

#define MODEL(file) "<asset><model name='m' file='" file "'/></asset>"
#define ATTACH(attributes) "<attach model='m' " attributes "/>"
#define REPLICATE(count, contents) "<replicate count='" count "'>" contents "</replicate>"
#define TETRAHEDRON "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"

static void assert_wrong(reading *last, const char *scene, const char *part)
{
    assert_refused(last, "a.xml", (pb_load_options){.text = scene}, PB_ERROR_SCENE, part);
}

static void a_copy_may_be_tied_to_what_is_not_copied(void **state)
{
    const rigid_description *rigid = read_scene(
        *state,
        MUJOCO(WORLD("<body name='post'/>" REPLICATE(
            "2",
            "<body name='b'/>")) "<equality><weld name='e' body1='b' body2='post'/></equality>"));
    assert_int_equal(rigid->equality_count, 2);
    assert_string_equal(rigid->equalities[1].origin.name, "e1");
    assert_int_equal(rigid->equalities[1].objects[0], 3);
    assert_int_equal(rigid->equalities[1].objects[1], 1);
}

static void a_whole_model_may_float_on_a_body_of_the_host(void **state)
{
    write_file("arm.xml", MUJOCO(WORLD("<body name='base'>" BALL "</body>")));
    const rigid_description *rigid =
        read_scene(*state, MUJOCO(MODEL("arm.xml") BODY("<freejoint/>" ATTACH(""))));
    assert_string_equal(rigid->bodies[2].origin.name, "base");
    assert_string_equal(rigid->bodies[2].origin.file, "arm.xml");
    assert_int_equal(rigid->bodies[2].parent, 1);
}

static void a_model_finds_its_meshes_from_its_own_folder(void **state)
{
    assert_int_equal(mkdir("part", 0700) | mkdir("part/meshes", 0700), 0);
    write_file("part/meshes/tip.obj", TETRAHEDRON);
    write_file("part/part.xml",
               MUJOCO("<compiler meshdir='meshes'/><asset><mesh file='tip.obj'/></asset>"
                      "<default><geom type='mesh' mesh='tip'/></default>" BODY("<geom/>")));
    const rigid_description *rigid = read_scene(
        *state, MUJOCO(MODEL("part/part.xml") WORLD(ATTACH("prefix='x'") ATTACH("prefix='y'"))));
    assert_string_equal(rigid->meshes[rigid->geoms[1].asset].origin.name, "ytip");
    assert_values(&rigid->bodies[2].mass, 1000.0 / 6);
}

static void what_refers_to_the_rest_of_a_model_stays_behind(void **state)
{
    const reading *last = *state;
    write_file("two.xml",
               MUJOCO(WORLD("<body><joint name='k'/><geom size='1'/></body>") DRIVEN(
                   "<motor joint='k'/><motor name='m' joint='j'/>") "<keyframe><key qpos='1 "
                                                                    "2'/></keyframe>"));
    const rigid_description *rigid =
        read_scene(*state, MUJOCO(MODEL("two.xml") WORLD(ATTACH("body='b' prefix='x'"))));
    assert_int_equal(rigid->actuator_count, 1);
    assert_string_equal(rigid->actuators[0].origin.name, "xm");
    assert_int_equal(last->scene.keyframes[0].entry_count, 0);
    assert_warned_once(last, "qpos is left out");
}

static void the_options_of_a_model_give_way(void **state)
{
    const reading *last = *state;
    write_file("fast.xml", MUJOCO("<option timestep='1'/>"));
    read_scene(*state, MUJOCO("<option timestep='1'/>" MODEL("fast.xml") WORLD(ATTACH(""))));
    assert_int_equal(last->report.warning_count, 0);
    read_scene(*state, MUJOCO(MODEL("fast.xml") WORLD(ATTACH(""))));
    assert_warned_once(last, "such as timestep");
    assert_values(&last->scene.timestep, 0.002);
    const char *merging =
        MUJOCO("<compiler conflict='merge'/>" MODEL("fast.xml") WORLD(ATTACH("")));
    assert_refused(*state, "a.xml", (pb_load_options){.text = merging}, PB_ERROR_UNSUPPORTED,
                   "merging");
}

static void a_ghost_may_attach_and_use_nested_classes(void **state)
{
    const reading *last = *state;
    write_file("arm.xml", MUJOCO("<default><default class='c'/></default>" HINGED));
    read_scene(*state,
               "<pullback version='1'><default><default class='c'/></default>" MODEL("arm.xml")
                   WORLD(ATTACH("")) "<ghost name='g'><frame childclass='c'>" REPLICATE(
                       "3", ATTACH("")) "</frame></ghost></pullback>");
    assert_int_equal(last->scene.ghosts.items[0].tree.joint_count, 3);
}

static void mistakes_are_named(void **state)
{
    write_file("arm.xml", MUJOCO(HINGED));
    write_file("bad.xml", MUJOCO("\n" BODY("<geom siez='1'/>")));
    write_file("ping.xml", MUJOCO(MODEL("pong.xml") WORLD(ATTACH(""))));
    write_file("pong.xml", MUJOCO(MODEL("ping.xml") WORLD(ATTACH(""))));
    assert_wrong(*state, MUJOCO(WORLD(ATTACH(""))), "a.xml:1: attach: unknown model \"m\"");
    assert_wrong(*state, MUJOCO(MODEL("arm.xml") WORLD(ATTACH("body='c'"))), "has no body \"c\"");
    assert_wrong(*state, MUJOCO(MODEL("arm.xml") WORLD(ATTACH("") ATTACH(""))), "the same name");
    assert_wrong(*state, MUJOCO(MODEL("bad.xml") WORLD(ATTACH(""))), "bad.xml:2: geom");
    assert_wrong(*state, MUJOCO(MODEL("ping.xml") WORLD(ATTACH(""))), "attach cycle: \"ping.xml\"");
    assert_wrong(*state, MUJOCO(WORLD("<replicate/>")), "count is missing");
    assert_wrong(*state, MUJOCO(WORLD(REPLICATE("-1", ""))), "count is negative");
    assert_refused(*state, "a.xml",
                   (pb_load_options){.text = MUJOCO(MODEL("lost.xml") WORLD(ATTACH("")))},
                   PB_ERROR_FILE, "a.xml:1: lost.xml: cannot be read");
}

static void growth_is_limited(void **state)
{
    assert_wrong(*state, MUJOCO(WORLD(REPLICATE("2000000000", ""))), "more than 1000000 elements");
    assert_wrong(*state, MUJOCO(WORLD(REPLICATE("1000", REPLICATE("1000", "<site/>")))),
                 "more than 1000000 elements");
    for (int i = 0; i < 40; i++) {
        char name[32], scene[256];
        (void)snprintf(name, sizeof name, "%d.xml", i);
        (void)snprintf(scene, sizeof scene, MUJOCO(MODEL("%d.xml") WORLD(ATTACH("") ATTACH(""))),
                       i + 1);
        write_file(name, scene);
    }
    write_file("40.xml", "<mujoco/>");
    assert_wrong(*state, MUJOCO(MODEL("0.xml") WORLD(ATTACH(""))), "more than 30 deep");
    assert_wrong(*state, MUJOCO(MODEL("20.xml") WORLD(ATTACH(""))), "more than 10000 models");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READING_TEST(a_copy_may_be_tied_to_what_is_not_copied),
        READING_TEST(a_whole_model_may_float_on_a_body_of_the_host),
        READING_TEST(a_model_finds_its_meshes_from_its_own_folder),
        READING_TEST(what_refers_to_the_rest_of_a_model_stays_behind),
        READING_TEST(the_options_of_a_model_give_way),
        READING_TEST(a_ghost_may_attach_and_use_nested_classes),
        READING_TEST(mistakes_are_named),
        READING_TEST(growth_is_limited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
