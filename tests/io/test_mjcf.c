// What MJCF means. Where a convention is MuJoCo's choice, the values are those of MuJoCo 3.12.
#include "tests/io/reading.h"

#define HALF_ROOT 0.70710678118654752
#define DEGREE (PI / 180)

static void entities_are_ordered_by_body_depth_first(void **state)
{
    const rigid_description *rigid = read_scene(
        *state,
        MUJOCO(
            WORLD("<body name='a'><body name='c'><geom name='in c' size='1'/></body>"
                  "<frame><body name='d'/></frame><geom size='1'/></body>") "<option "
                                                                            "timestep='0.01'/"
                                                                            ">" WORLD("<body/"
                                                                                      "><geom "
                                                                                      "name='floor'"
                                                                                      " type='"
                                                                                      "plane'/>")));
    static const char *const bodies[] = {"world", "a", "c", "d", "body#4"};
    static const int parents[] = {-1, 0, 1, 1, 0};
    assert_int_equal(rigid->body_count, COUNT(bodies));
    for (size_t i = 0; i < COUNT(bodies); i++) {
        assert_string_equal(rigid->bodies[i].origin.name, bodies[i]);
        assert_int_equal(rigid->bodies[i].parent, parents[i]);
    }
    static const char *const geoms[] = {"floor", "geom#1", "in c"};
    for (size_t i = 0; i < COUNT(geoms); i++)
        assert_string_equal(rigid->geoms[i].origin.name, geoms[i]);
}

static void classes_nest_and_short_lists_keep_the_rest(void **state)
{
    const rigid_description *rigid = read_scene(
        *state,
        MUJOCO(WORLD(
            "<geom/><body childclass='outer'><geom friction='7'/><geom class='main'/>"
            "<body><geom class='inner'/></body></body>") "<default><default class='outer'><default "
                                                         "class='inner'><geom size='2'/></default>"
                                                         "<geom friction='4 5'/></default><geom "
                                                         "size='1' friction='1 2 3'/></default>"));
    assert_values(rigid->geoms[0].friction, 1, 2, 3);
    assert_values(rigid->geoms[1].friction, 7, 5, 3);
    assert_values(rigid->geoms[2].friction, 1, 2, 3);
    assert_values(rigid->geoms[3].friction, 4, 5, 3);
    assert_values(rigid->geoms[3].size, 2);
}

static void a_freejoint_takes_nothing_from_its_class(void **state)
{
    const rigid_description *rigid = read_scene(
        *state,
        MUJOCO("<default><joint damping='3' range='0 1'/></default>" BODY("<freejoint/>" BALL)
                   WORLD("<body><joint type='free'/><geom size='1'/></body>")));
    assert_values(&rigid->joints[0].damping, 0);
    assert_values(&rigid->joints[1].damping, 3);
    assert_false(rigid->joints[1].limited);
}

static void every_form_of_orientation(void **state)
{
    const rigid_description *rigid = read_scene(
        *state,
        MUJOCO(WORLD("<body quat='2 2 2 2'/><body axisangle='3 3 3 120'/><body euler='90 90 0'/>"
                     "<body xyaxes='0 2 0 0 1 1'/><body zaxis='3 0 0'/><body zaxis='0 0 -1'/>")));
    for (int i = 1; i <= 4; i++) assert_values(rigid->bodies[i].quat, 0.5, 0.5, 0.5, 0.5);
    assert_values(rigid->bodies[5].quat, HALF_ROOT, 0, HALF_ROOT, 0);
    assert_values(rigid->bodies[6].quat, 0, 1, 0, 0);
    rigid = read_scene(*state, MUJOCO(WORLD("<body euler='1.5707963267948966 1.5707963267948966 "
                                            "0'/>") "<compiler angle='radian'/><compiler "
                                                    "eulerseq='XYZ'/>"));
    assert_values(rigid->bodies[1].quat, 0.5, 0.5, 0.5, -0.5);
}

static void fromto_points_z_at_its_start(void **state)
{
    const rigid_description *rigid =
        read_scene(*state, MUJOCO(WORLD("<geom type='capsule' size='0.1' fromto='0 0 0 4 0 0'/>"
                                        "<geom type='box' size='0.1 0.2' fromto='0 0 0 0 0 1'/>"
                                        "<site type='cylinder' fromto='1 1 1 3 1 1'/>")));
    assert_values(rigid->geoms[0].quat, HALF_ROOT, 0, -HALF_ROOT, 0);
    assert_values(rigid->geoms[0].pos, 2, 0, 0);
    assert_values(rigid->geoms[0].size, 0.1, 2);
    assert_values(rigid->geoms[1].size, 0.1, 0.1, 0.5);
    assert_values(rigid->sites[0].pos, 2, 1, 1);
}

static void frames_move_what_they_hold(void **state)
{
    const rigid_description *rigid = read_scene(
        *state, MUJOCO(BODY("<frame pos='1 0 0' euler='0 0 90'><joint pos='1 0 0' axis='2 0 0'/>"
                            "<frame pos='2 0 0'>" BALL "<body pos='1 0 0'/></frame></frame>")));
    assert_values(rigid->joints[0].pos, 1, 1, 0);
    assert_values(rigid->joints[0].axis, 0, 1, 0);
    assert_values(rigid->geoms[0].pos, 1, 2, 0);
    assert_values(rigid->bodies[2].pos, 1, 3, 0);
}

static void only_angles_are_converted(void **state)
{
    const joint_description *joints =
        read_scene(
            *state,
            MUJOCO(
                "<default><joint range='-10 20' ref='3' springref='4' margin='5'/></default>" BODY(
                    "<joint/><joint type='slide'/><joint type='ball' range='0 30'/>" BALL)))
            ->joints;
    assert_values(joints[0].range, -10 * DEGREE, 20 * DEGREE);
    assert_values(&joints[0].ref, 3 * DEGREE);
    assert_values(&joints[0].springref, 4 * DEGREE);
    assert_values(&joints[0].margin, 5);
    assert_values(joints[1].range, -10, 20);
    assert_values(&joints[1].ref, 3);
    assert_values(joints[2].range, 0, 30 * DEGREE);
    assert_true(joints[0].limited && joints[1].limited && joints[2].limited);
}

static void a_lone_geom_keeps_its_axes_and_several_are_sorted(void **state)
{
    const body_description *bodies =
        read_scene(*state,
                   MUJOCO(WORLD(
                       "<body><geom type='box' size='2 1 3' mass='3' pos='1 2 3' zaxis='1 0 0'/>"
                       "<geom size='1' mass='0'/><geom size='1' group='6'/></body>"
                       "<body><geom size='1' mass='5'/><geom size='1' mass='5' pos='2 0 0'/></body>"
                       "<body><inertial pos='0 0 0' mass='1' fullinertia='1 2 2.5 0 0 0'/>" BALL
                       "</body>")))
            ->bodies;
    assert_values(bodies[1].inertia, 10, 13, 5);
    assert_values(bodies[1].ipos, 1, 2, 3);
    assert_values(bodies[1].iquat, HALF_ROOT, 0, HALF_ROOT, 0);
    assert_values(bodies[2].inertia, 14, 14, 4);
    assert_values(bodies[2].ipos, 1, 0, 0);
    assert_values(bodies[3].inertia, 2.5, 2, 1);
    assert_values(bodies[3].iquat, 0, HALF_ROOT, 0, HALF_ROOT);
}

static void the_compiler_bounds_balances_and_scales(void **state)
{
    const body_description *bodies =
        read_scene(
            *state,
            MUJOCO(
                "<compiler boundmass='1' boundinertia='1' balanceinertia='true' "
                "settotalmass='8'/>" BODY(
                    "<inertial pos='0 0 0' mass='3' diaginertia='0 1 7'/><body><joint/></body>")))
            ->bodies;
    assert_values(&bodies[1].mass, 6);
    assert_values(bodies[1].inertia, 6, 6, 6);
    assert_values(&bodies[2].mass, 2);
    assert_warned_once(*state, "body \"b\": its inertia is impossible");
}

static void a_welded_descendant_gives_a_moving_body_its_mass(void **state)
{
    const rigid_description *rigid =
        read_scene(*state, MUJOCO(BODY("<joint/><body><body>" BALL "</body></body>")));
    assert_values(&rigid->bodies[1].mass, 0);
    assert_values(&rigid->bodies[3].mass, 4000 * PI / 3);
}

static void alignment_moves_the_frame_and_not_the_body(void **state)
{
    const rigid_description *rigid = read_scene(
        *state,
        MUJOCO(
            BODY("<freejoint align='true'/><geom size='1' pos='0 1 0' euler='0 0 90'/><site/>")));
    assert_values(rigid->bodies[1].pos, 0, 1, 0);
    assert_values(rigid->bodies[1].quat, HALF_ROOT, 0, 0, HALF_ROOT);
    assert_values(rigid->bodies[1].ipos, 0, 0, 0);
    assert_values(rigid->geoms[0].pos, 0, 0, 0);
    assert_values(rigid->sites[0].pos, -1, 0, 0);
}

static void fusing_and_discarding_renumber_every_reference(void **state)
{
    const rigid_description *rigid = read_scene(
        *state, MUJOCO("<compiler fusestatic='true' discardvisual='true'/>" BODY(
                    "<joint/><geom size='1' mass='5' contype='0' conaffinity='0'/>"
                    "<body name='kept'><geom name='k' size='1'/><site name='late'/></body>"
                    "<body pos='2 0 0'><geom name='f' size='1' mass='5'/><site/>"
                    "<body name='arm' pos='1 0 0'><joint/>" BALL
                    "</body></body>") "<contact><pair geom1='k' geom2='f'/><exclude body1='arm' "
                                      "body2='kept'/></contact>"));
    assert_int_equal(rigid->body_count, 4);
    assert_values(rigid->bodies[1].inertia, 14, 14, 4);
    assert_values(rigid->bodies[3].pos, 3, 0, 0);
    assert_int_equal(rigid->bodies[3].parent, 1);
    assert_int_equal(rigid->joints[1].body, 3);
    assert_int_equal(rigid->geom_count, 3);
    assert_string_equal(rigid->geoms[rigid->pairs[0].geoms[0]].origin.name, "f");
    assert_string_equal(rigid->geoms[rigid->pairs[0].geoms[1]].origin.name, "k");
    assert_string_equal(rigid->sites[0].origin.name, "site#0");
    assert_values(rigid->sites[0].pos, 2, 0, 0);
    assert_memory_equal(rigid->excludes[0].bodies, ((int[]){2, 3}), sizeof(int[2]));
}

static void shortcuts_share_one_default(void **state)
{
    const actuator_description *actuators =
        read_scene(*state,
                   MUJOCO("<option actuatorgroupdisable='2'/><default><position kp='3' kv='2' "
                          "gear='5'/></default>" DRIVEN(
                              "<motor joint='j' group='2'/><general jointinparent='j'/>"
                              "<position joint='j' dampratio='1' timeconst='0.1' inheritrange='2'/>"
                              "<velocity joint='j'/><intvelocity joint='j' inheritrange='1'/>"
                              "<damper joint='j' kv='4' ctrlrange='0 1'/><cylinder joint='j' "
                              "diameter='2'/>")))
            ->actuators;
    assert_true(actuators[0].disabled && !actuators[0].affine_bias && !actuators[1].disabled);
    assert_values(actuators[0].gainprm, 1);
    assert_values(actuators[0].gear, 5, 0);
    assert_values(actuators[1].biasprm, 0, -3, -2);
    assert_values(actuators[2].biasprm, 0, -3, 1);
    assert_values(actuators[2].ctrlrange, -75 * DEGREE, 105 * DEGREE);
    assert_int_equal(actuators[2].dynamics, DYNAMICS_FILTER_EXACT);
    assert_values(actuators[3].biasprm, 0, 0, -3);
    assert_values(actuators[4].actrange, -30 * DEGREE, 60 * DEGREE);
    assert_true(actuators[4].act_limited && !actuators[4].ctrl_limited);
    assert_values(actuators[5].gainprm, 0, 0, -4);
    assert_true(actuators[5].affine_gain && actuators[5].ctrl_limited);
    assert_values(actuators[6].gainprm, PI);
}

static void fixed_tendons_keep_their_terms(void **state)
{
    const rigid_description *rigid = read_scene(
        *state,
        MUJOCO(BODY(
            "<joint name='p'/><joint name='q'/>" BALL) "<tendon><fixed range='-1 2'><joint "
                                                       "joint='q' coef='2'/></fixed>"
                                                       "<fixed name='t' springlength='3'><joint "
                                                       "joint='p' coef='1'/><joint joint='q' "
                                                       "coef='-1'/></fixed></tendon>"
                                                       "<actuator><motor tendon='t'/></actuator>"));
    const tendon_description *tendons = rigid->tendons;
    assert_true(tendons[0].limited && !tendons[0].has_springlength && tendons[1].has_springlength);
    assert_values(tendons[1].springlength, 3, 3);
    assert_int_equal(tendons[1].term_count, 2);
    assert_values(&rigid->terms[tendons[1].first_term + 1].coefficient, -1);
    assert_int_equal(rigid->actuators[0].transmission, TRANSMISSION_TENDON);
    assert_int_equal(rigid->actuators[0].target, 1);
}

static void a_short_keyframe_is_completed(void **state)
{
    const reading *last = *state;
    read_scene(
        *state,
        MUJOCO(BODY(
            "<joint type='ball'/><joint type='slide' ref='7'/>" BALL) "<keyframe><key name='k' "
                                                                      "time='2' qpos='0 3 0 0' "
                                                                      "qvel='1 2 3 4' "
                                                                      "ctrl=''/></keyframe>"));
    const keyframe_description *key = last->scene.keyframes;
    assert_int_equal(key->entry_count, 2);
    assert_values(&key->time, 2);
    assert_values(key->entries[0].values, 0, 1, 0, 0, 7);
    assert_values(key->entries[1].values, 1, 2, 3, 4);
    assert_warned_once(last, "key \"k\": qpos has 4 of 5 numbers");
}

static void what_has_no_effect_is_passed_over_in_silence(void **state)
{
    const reading *last = *state;
    const rigid_description *rigid = read_scene(
        *state,
        MUJOCO("<size memory='1M'/><visual><map znear='1'/></visual><statistic extent='2'/>"
               "<custom><text name='a' data='b'/></custom><asset><mesh name='m' "
               "vertex='0 0 0'/></asset>"
               "<option density='0' wind='1 0 0' jacobian='sparse' iterations='50'><flag "
               "energy='enable'/></option>" WORLD(
                   "<light/><body mocap='true' gravcomp='1'><site/></body>"
                   "<body mocap='false' gravcomp='0'><camera/><joint stiffness='1 0 0'/>"
                   "<geom type='mesh' mesh='m' contype='0' conaffinity='0' density='0'/>" BALL
                   "</body>") "<equality><flex flex='x' active='false'/></equality><sensor/>"));
    assert_int_equal(last->report.warning_count, 0);
    assert_int_equal(rigid->geoms[0].type, SHAPE_SPHERE);
    assert_string_equal(rigid->geoms[1].origin.name, "g");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READING_TEST(entities_are_ordered_by_body_depth_first),
        READING_TEST(classes_nest_and_short_lists_keep_the_rest),
        READING_TEST(a_freejoint_takes_nothing_from_its_class),
        READING_TEST(every_form_of_orientation),
        READING_TEST(fromto_points_z_at_its_start),
        READING_TEST(frames_move_what_they_hold),
        READING_TEST(only_angles_are_converted),
        READING_TEST(a_lone_geom_keeps_its_axes_and_several_are_sorted),
        READING_TEST(the_compiler_bounds_balances_and_scales),
        READING_TEST(a_welded_descendant_gives_a_moving_body_its_mass),
        READING_TEST(alignment_moves_the_frame_and_not_the_body),
        READING_TEST(fusing_and_discarding_renumber_every_reference),
        READING_TEST(shortcuts_share_one_default),
        READING_TEST(fixed_tendons_keep_their_terms),
        READING_TEST(a_short_keyframe_is_completed),
        READING_TEST(what_has_no_effect_is_passed_over_in_silence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
