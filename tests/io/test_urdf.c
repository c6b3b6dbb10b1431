// What a URDF becomes, what is repaired in it, and what is refused.
#include "tests/io/reading.h"

#define ROBOT(parts) "<robot name='r'>\n" parts "</robot>"
#define INERTIAL(mass, moments) \
    "<inertial><mass value='" mass "'/><inertia " moments "/></inertial>"
#define MASS INERTIAL("2", "ixx='4' iyy='3' izz='2'")
#define LINK(name, contents) "<link name='" name "'>" contents "</link>\n"
#define JOINT(type, parent, child, contents)                               \
    "<joint name='" parent child "' type='" type "'><parent link='" parent \
    "'/><child link='" child "'/>" contents "</joint>\n"
#define SHAPE(geometry) "<collision><geometry><" geometry "/></geometry></collision>"
#define ARM(contents, type, motion) \
    ROBOT(LINK("a", "") LINK("b", contents) JOINT(type, "a", "b", motion))

static void limits_are_read_as_exporters_mean_them(void **state)
{
    const rigid_description *rigid = read_scene(
        *state, ARM(MASS, "revolute",
                    "<limit lower='-.5' upper='+2.' effort='1E1' velocity='x'/>"
                    "<dynamics damping='0.25' friction='3' K='1'/><safety_controller/>"));
    assert_true(rigid->joints[0].limited);
    assert_values(rigid->joints[0].range, -0.5, 2);
    assert_values(rigid->joints[0].axis, 1, 0, 0);
    assert_values(&rigid->joints[0].damping, 0.25);
    assert_values(&rigid->joints[0].frictionloss, 3);
    assert_values(rigid->actuators[0].ctrlrange, -10, 10);

    rigid = read_scene(*state, ARM(MASS, "revolute", "<limit lower='0' upper='0' effort='0'/>"));
    assert_false(rigid->joints[0].limited);
    assert_int_equal(rigid->actuator_count, 0);
    rigid = read_scene(*state, ARM(MASS, "continuous", "<limit lower='1' upper='2'/>"));
    assert_false(rigid->joints[0].limited);
    rigid = read_scene(*state,
                       ARM(MASS, "prismatic", "<limit lower='-inf' upper='1e308' effort='inf'/>"));
    assert_false(rigid->joints[0].limited || rigid->actuators[0].ctrl_limited);
}

static void shapes_get_half_sizes_and_names_of_their_own(void **state)
{
    const rigid_description *rigid = read_scene(
        *state, ROBOT(LINK("a", SHAPE("box size='2 4 6'") SHAPE("cylinder radius='1' length='4'")
                                    SHAPE("capsule radius='3' length='1'"))));
    assert_values(rigid->geoms[0].size, 1, 2, 3);
    assert_values(rigid->geoms[1].size, 1, 2);
    assert_int_equal(rigid->geoms[2].type, SHAPE_CAPSULE);
    assert_string_equal(rigid->geoms[2].origin.name, "a_2");
    assert_int_equal(rigid->geoms[2].origin.line, 2);
    assert_values(&rigid->bodies[1].mass, 0);
}

static void what_other_programs_read_is_passed_over(void **state)
{
    const reading *last = *state;
    const rigid_description *rigid = read_scene(
        *state, ROBOT("<gazebo><include><uri>a</uri></include><sensor:camera a='$(b)'/></gazebo>"
                      "<transmission><joint name='ab'/></transmission><material name=''/>"
                      "<mujoco><compiler boundmass='5' discardvisual='false'/>"
                      "<option timestep='0.01'/></mujoco>" LINK("a", MASS "<contact/>")));
    assert_int_equal(last->report.warning_count, 0);
    assert_values(&rigid->bodies[1].mass, 5);
    assert_values(&last->scene.timestep, 0.01);
}

static void a_floating_base_replaces_the_joint_to_the_world(void **state)
{
    reading *last = *state;
    pb_load_options options = {.text = ROBOT(LINK("world", "") LINK("a", MASS) JOINT(
                                   "fixed", "world", "a", "<origin xyz='1 2 3'/>"))};
    for (int floating = 0; floating < 2; floating++) {
        options.floating = floating;
        assert_int_equal(try_reading(last, "r.urdf", options), PB_OK);
        assert_int_equal(last->scene.rigid.body_count, 2);
        assert_int_equal(last->scene.rigid.joint_count, floating);
        assert_values(last->scene.rigid.bodies[1].pos, 1, 2, 3);
    }
    options.text = MUJOCO("");
    assert_refused(last, "a.xml", options, PB_ERROR_ARGUMENT, "is not a URDF");
}

static void an_impossible_inertia_is_repaired_by_name(void **state)
{
    const rigid_description *rigid =
        read_scene(*state, ARM(INERTIAL("1", "ixx='10' iyy='4' izz='2'"), "continuous", ""));
    assert_warned_once(*state, ":3: inertia in link \"b\": the inertia is impossible");
    assert_values(rigid->bodies[2].inertia, 10, 6.009, 4.009);
    rigid = read_scene(*state, ARM(INERTIAL("1", "ixx='2' iyy='2' izz='-2'"), "fixed", ""));
    assert_warned_once(*state, "a moment is negative");
    assert_values(rigid->bodies[2].inertia, 3.0018, 3.0018, 0.0036);
}

static void a_link_that_moves_is_given_the_mass_that_it_lacks(void **state)
{
    const rigid_description *rigid =
        read_scene(*state, ARM(SHAPE("box size='1 1 2'"), "planar", ""));
    assert_warned_once(*state, "link \"b\": it moves, but has no mass: its collision shapes");
    assert_values(&rigid->bodies[2].mass, 2000);
    rigid = read_scene(*state, ARM(INERTIAL("3", ""), "continuous", ""));
    assert_warned_once(*state, "no inertia about some axis");
    assert_values(rigid->bodies[2].inertia, 3e-6, 3e-6, 3e-6);
    rigid = read_scene(*state, ARM("", "continuous", ""));
    assert_warned_once(*state, "it is given 1 g");
    assert_values(&rigid->bodies[2].mass, 1e-3);

#define WRIST(type)                                                                     \
    ROBOT(LINK("a", "") LINK("b", "") LINK("c", MASS) JOINT("continuous", "a", "b", "") \
              JOINT(type, "b", "c", ""))
    rigid = read_scene(*state, WRIST("prismatic"));
    assert_warned_once(*state, "it is given 1 mg");
    assert_values(&rigid->bodies[2].mass, 1e-6);
    rigid = read_scene(*state, WRIST("fixed"));
    assert_int_equal(((reading *)*state)->report.warning_count, 0);
    assert_values(&rigid->bodies[2].mass, 0);
}

static void slips_are_mentioned(void **state)
{
    static const char *const cases[][2] = {
        {ARM(MASS, "revolute", "<orign xyz='1 0 0'/>"), "did you mean \"origin\""},
        {ARM(MASS, "revolute", "<limit lower='1' upper='-1'/>"), "has no limits"},
        {ARM(MASS, "revolute", "<mimic joint='gone'/>"), "there is no joint \"gone\""},
        {ARM(MASS SHAPE("sphere radius='0'"), "fixed", ""), "it has no volume"},
        {ARM(INERTIAL("0", "ixx='1'"), "fixed", ""), "because there is no mass"},
        {ROBOT("<mujoco><equality/></mujoco>" LINK("a", "")), "put it in a scene"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        (void)read_scene(*state, cases[i][0]);
        assert_warned_once(*state, cases[i][1]);
    }
}

#define ABC LINK("a", MASS) LINK("b", MASS) LINK("c", MASS)
#define FIXED(parent, child) JOINT("fixed", parent, child, "")

static void a_bad_robot_is_refused_for_its_cause(void **state)
{
    static const char *const cases[][2] = {
        {ROBOT(ABC FIXED("a", "b") FIXED("b", "c") FIXED("a", "c")),
         "r.urdf:7: joint \"ac\": it closes a loop: link \"c\" is already the child of joint "
         "\"bc\""},
        {ROBOT(ABC FIXED("a", "b") FIXED("b", "c") FIXED("c", "a")),
         "r.urdf:7: joint \"ca\": it closes a loop of links, but a URDF is a tree: a -> b -> c -> "
         "a"},
        {ROBOT(ABC FIXED("a", "b") FIXED("c", "c")), "a tree: c -> c"},
        {ROBOT(ABC FIXED("a", "b")),
         "r.urdf:4: link \"c\": the robot has two roots, this and link \"a\""},
        {ROBOT("<xacro:macro name='leg'/>"), "r.urdf:2: this is a xacro file"},
        {ARM(MASS, "fixed", "<origin xyz='0 0 ${h}'/>"), "r.urdf:4: this is a xacro file"},
        {ROBOT(""), "it has no links"},
        {ROBOT(ABC LINK("a", "")), "the link at line 2 has the same name"},
        {ROBOT(ABC FIXED("a", "d")), "child in joint \"ad\": unknown link \"d\""},
        {ROBOT(ABC "<joint name='j'/>"), "parent in joint \"j\": link is missing"},
        {ARM(MASS, "revolut", ""), "did you mean \"revolute\""},
        {ARM(MASS, "revolute", "<axis xyz='0 0 0'/>"), "xyz has no direction"},
        {ARM(MASS, "revolute", "<mimic joint='ab'/>"), "mimicking itself"},
        {ARM(INERTIAL("-1", ""), "fixed", ""), "mass in link \"b\": value: \"-1\" is negative"},
        {ARM(SHAPE("cylinder radius='1'"), "fixed", ""), "length is missing"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_refused(*state, "r.urdf", (pb_load_options){.text = cases[i][0]}, PB_ERROR_SCENE,
                       cases[i][1]);
}

static void meshes_and_numbers_read_the_same_with_a_decimal_comma(void **state)
{
    write_file("tip.obj",
               "v 0 0 0\nv 1.5 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    use_decimal_comma(*state);
    const rigid_description *rigid =
        read_scene(*state, ARM(SHAPE("mesh filename='tip.obj' scale='0.5 1 1'"), "continuous",
                               "<origin xyz='0.5 0 0'/>"));
    assert_values(rigid->bodies[2].pos, 0.5, 0, 0);
    assert_values(&rigid->bodies[2].mass, 125);
    assert_values(rigid->bodies[2].ipos, 0.1875, 0.25, 0.25);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READING_TEST(limits_are_read_as_exporters_mean_them),
        READING_TEST(shapes_get_half_sizes_and_names_of_their_own),
        READING_TEST(what_other_programs_read_is_passed_over),
        READING_TEST(a_floating_base_replaces_the_joint_to_the_world),
        READING_TEST(an_impossible_inertia_is_repaired_by_name),
        READING_TEST(a_link_that_moves_is_given_the_mass_that_it_lacks),
        READING_TEST(slips_are_mentioned),
        READING_TEST(a_bad_robot_is_refused_for_its_cause),
        READING_TEST(meshes_and_numbers_read_the_same_with_a_decimal_comma),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
