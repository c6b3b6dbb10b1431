// Scenes that are wrong, and scenes that need physics which is not implemented.
#include "tests/io/reading.h"

typedef struct {
    const char *scene, *message;
} refusal;

#define JOINT(attributes) MUJOCO(BODY("<joint name='j' " attributes "/>" BALL))
#define GEOM(attributes) MUJOCO(BODY("<geom name='g' " attributes "/>"))
#define INERTIAL(attributes) MUJOCO(BODY("<joint/><inertial pos='0 0 0' " attributes "/>"))
#define TENDON(attributes) \
    MUJOCO(HINGED "<tendon><fixed " attributes "><joint joint='j' coef='1'/></fixed></tendon>")
#define SITED BODY("<joint name='j' type='ball'/><site name='s'/><site name='t'/>" BALL)
#define PATH(terms) MUJOCO(SITED "<tendon><spatial>" terms "</spatial></tendon>")
#define EQUALITY(element) MUJOCO(SITED "<equality><" element "/></equality>")

static const refusal wrong[] = {
    {"<mujoco>\n<worldbody>\n</mujoco>", "a.xml:3: malformed XML"},
    {"<mujoco model='a' model='b'/>", "a.xml:1: malformed XML"},
    {"<html/>", "the root element is <html>"},
    {"<mujocoinclude/>", "load the file that includes it"},
    {"<pullback/>", "the version is missing"},
    {"<pullback version='2'/>", "has version \"2\""},
    {MUJOCO("<include/>"), "include: file is missing"},
    {MUJOCO("\n<worldbdy/>"),
     "a.xml:2: unknown element <worldbdy> in <mujoco> (did you mean \"worldbody\"?)"},
    {MUJOCO(BODY("<geom size='1'><site/></geom>")), "unknown element <site> in <geom>"},
    {MUJOCO("<option substeps='2'/>"), "substeps is not MJCF"},
    {MUJOCO("<option timestep='-1'/>"), "option: timestep: \"-1\" is negative"},
    {MUJOCO("<option integrator='euler'/>"), "(did you mean \"Euler\"?)"},
    {MUJOCO("<compiler eulerseq='xyw'/>"), "eulerseq is \"xyw\""},
    {MUJOCO("<compiler coordinate='global'/>"), "global coordinates"},
    {MUJOCO("<default class='a'/>"), "the outermost class is always \"main\""},
    {MUJOCO("<default><default/></default>"), "class is missing"},
    {MUJOCO("<default><default class='a'/>\n<default class='a'/></default>"),
     "a.xml:2: default \"a\": the class at a.xml:1 has the same name"},
    {MUJOCO("<default><default class='a'><geom mass='-1'/></default></default>"),
     "geom in default \"a\": mass"},
    {MUJOCO(WORLD("<body childclass='mian'/>")), "unknown class \"mian\" (did you mean \"main\"?)"},
    {MUJOCO(WORLD(BALL "\n" BALL)), "a.xml:2: geom \"g\": the geom at a.xml:1 has the same name"},
    {MUJOCO(WORLD("<body name='world'/>")), "has the same name"},
    {MUJOCO(WORLD("<joint/>")), "it belongs in a body"},
    {GEOM("siez='1'"), "geom \"g\": unknown attribute \"siez\" (did you mean \"size\"?)"},
    {GEOM("size='1' pos='0 nan 0'"), "geom \"g\": pos: \"nan\" is not a finite number"},
    {GEOM("size='1e999'"), "is not a finite number"},
    {GEOM("size='1m'"), "size: \"1m\" is not a number"},
    {GEOM("size='0,5'"), "write decimals with a point"},
    {GEOM("size='1' pos='1 2'"), "pos takes 3 numbers, not 2"},
    {GEOM("size='1 2 3 4'"), "size takes at most 3 numbers, not 4"},
    {GEOM("type='box' size='1 1'"), "the size of this box must be 3 positive numbers"},
    {GEOM("size='-1'"), "must be 1 positive number"},
    {GEOM("size='1e200'"), "body \"b\": its mass or inertia overflows"},
    {GEOM("type='cube'"), "type is \"cube\", but must be one of"},
    {GEOM("size='1' friction='1 -1'"), "friction: \"-1\" is negative"},
    {GEOM("size='1' density='-1'"), "density: \"-1\" is negative"},
    {GEOM("size='1' condim='2'"), "condim is 2"},
    {GEOM("size='1' contype='1e10'"), "is too large"},
    {GEOM("size='1' quat='0 0 0 0'"), "quat is zero"},
    {GEOM("size='1' xyaxes='1 0 0 2 0 0'"), "y axis across its x axis is zero"},
    {GEOM("size='1' quat='1 0 0 0' euler='0 0 0'"), "only one of quat"},
    {GEOM("size='1' fromto='0 0 0 0 0 1'"), "not a sphere"},
    {GEOM("type='capsule' size='1' fromto='1 1 1 1 1 1'"), "the length of fromto is zero"},
    {GEOM("type='capsule' size='1' pos='1 0 0' fromto='0 0 0 0 0 1'"),
     "only one of pos and fromto"},
    {MUJOCO(BODY("<joint/>" BALL "<body><geom type='plane'/></body>")),
     "a plane belongs to the world"},
    {JOINT("axis='0 0 0'"), "joint \"j\": axis is zero"},
    {JOINT("damping='-1'"), "damping is negative"},
    {JOINT("armature='-1'"), "armature: \"-1\" is negative"},
    {JOINT("frictionloss='-1'"), "frictionloss: \"-1\" is negative"},
    {JOINT("range='1 0'"), "range must go from a lower to a higher value"},
    {JOINT("limited='true'"), "it is limited, but has no range"},
    {JOINT("type='ball' range='1 2'"), "must start at 0"},
    {MUJOCO("<compiler autolimits='false'/>" HINGED), "autolimits is off"},
    {MUJOCO(BODY("<body><freejoint/></body>")), "a child of the world"},
    {MUJOCO(BODY("<freejoint/><joint/>")), "joint in body \"b\": it gives its body more than 6"},
    {MUJOCO(BODY("<joint type='ball'/><joint type='slide'/><joint/>")), "may follow a ball"},
    {MUJOCO("\n" BODY("<joint/>\n<body><joint/>" BALL "</body>")),
     "a.xml:2: body \"b\": it moves, but has no mass"},
    {MUJOCO("<compiler inertiafromgeom='false'/>" HINGED), "has no mass"},
    {INERTIAL("mass='1' diaginertia='0 1 1'"), "has no inertia about some axis"},
    {INERTIAL("diaginertia='1 1 1'"), "mass is missing"},
    {INERTIAL("mass='1' diaginertia='1 1 3'"), "its inertia is impossible"},
    {INERTIAL("mass='1' fullinertia='1 1 1 2 0 0'"), "not positive definite"},
    {INERTIAL("mass='1' fullinertia='1 1 1 0 0 0' euler='1 0 0'"), "fullinertia goes with neither"},
    {MUJOCO(HINGED "<contact><pair geom1='g' geom2='floor'/></contact>"), "unknown geom \"floor\""},
    {MUJOCO(HINGED "<contact><pair geom1='g' geom2='g'/></contact>"), "the same geom"},
    {MUJOCO(HINGED "<contact><exclude body1='b'/></contact>"), "body2 is missing"},
    {MUJOCO("<tendon><fixed/></tendon>"), "it has no joint"},
    {PATH("<site site='s'/>"), "each branch needs two sites"},
    {PATH("<site site='s'/><site site='t'/><pulley divisor='2'/>"), "each branch needs two sites"},
    {PATH("<site site='s'/><site site='s'/>"), "site \"s\" follows itself"},
    {PATH("<pulley divisor='0'/>"), "divisor must be positive"},
    {EQUALITY("connect body1='b'"), "anchor is missing"},
    {EQUALITY("weld site1='s'"), "site2 is missing"},
    {EQUALITY("weld site1='s' site2='t' anchor='0 0 1'"), "anchor does not go with sites"},
    {EQUALITY("weld body1='world'"), "it joins a body to itself"},
    {EQUALITY("joint joint1='j'"), "joint \"j\" is not a hinge or slide"},
    {JOINT("springdamper='1 0'"), "springdamper must be 2 positive numbers"},
    {MUJOCO(BODY("<body mocap='true'/>")), "a mocap body is a child of the world"},
    {MUJOCO(BODY("<site type='box' size='1 0'/>")), "the size of this box"},
    {MUJOCO(SITED "<actuator><motor joint='j' refsite='s'/></actuator>"), "refsite needs a site"},
    {TENDON("springlength='2 1'"), "springlength must go from"},
    {MUJOCO(DRIVEN("<motor name='m' joint='knee'/>")), "motor \"m\": unknown joint \"knee\""},
    {MUJOCO(DRIVEN("<motor/>")), "one joint, tendon or site to act on, not 0"},
    {MUJOCO(DRIVEN("<motor joitn='j'/>")), "(did you mean \"joint\"?)"},
    {MUJOCO(DRIVEN("<motor joint='j' kp='1'/>")), "unknown attribute \"kp\""},
    {MUJOCO(DRIVEN("<position joint='j' kv='1' dampratio='1'/>")), "only one of kv and dampratio"},
    {MUJOCO(DRIVEN("<position joint='j' ctrlrange='0 1' inheritrange='1'/>")),
     "only one of ctrlrange"},
    {MUJOCO(DRIVEN("<position joint='j' kp='-1' dampratio='1'/>")), "a damping ratio needs"},
    {MUJOCO(DRIVEN("<general joint='j' actrange='0 1'/>")), "actrange needs a dyntype"},
    {MUJOCO(DRIVEN("<damper joint='j' kv='1'/>")), "has no ctrlrange"},
    {MUJOCO(HINGED "<keyframe><key name='k' qpos='1 2'/></keyframe>"),
     "key \"k\": qpos takes at most 1 number, not 2"},
};

static const refusal unsupported[] = {
    {MUJOCO("<option integrator='implicit'/>"), "integrator=\"implicit\""},
    {MUJOCO("<option density='1'/>" BODY("<joint/><geom size='1' fluidshape='ellipsoid'/>")),
     "fluidshape"},
    {MUJOCO("<option><flag sleep='enable'/></option>"), "sleep"},
    {MUJOCO("<option><flag diagexact='enable'/></option>"), "diagexact"},
    {MUJOCO("<option o_friction='2'><flag override='enable'/></option>"), "o_friction"},
    {MUJOCO(WORLD("<body simple='false'><joint type='slide'/>" BALL "</body>")), "simple"},
    {MUJOCO(WORLD("<composite/>")), "composite"},
    {MUJOCO(WORLD("<geom type='sdf'/>")), "contact with a distance field"},
    {MUJOCO("<asset><mesh name='m' builtin='cone'/></asset>" WORLD("<geom mesh='m'/>")),
     "contact with a built-in or plugin mesh"},
    {MUJOCO(BODY("<joint/><geom type='sdf' contype='0' conaffinity='0'/>" BALL)),
     "the mass of a distance field"},
    {MUJOCO(WORLD(
         "<geom name='m' type='sdf' contype='0' conaffinity='0'/>" BALL) "<contact><pair geom1='g' "
                                                                         "geom2='m'/></contact>"),
     "pair: contact with a distance field"},
    {GEOM("size='1' adhesion='1'"), "adhesion"},
    {GEOM("size='1' surfacevel='0 1'"), "surfacevel"},
    {JOINT("stiffness='1 2'"), "nonlinear part of stiffness"},
    {JOINT("damping='1 0 2'"), "nonlinear part of damping"},
    {TENDON("armature='1'"), "armature"},
    {TENDON("actuatorfrcrange='-1 1'"), "actuatorfrcrange"},
    {PATH("<site site='s'/><geom geom='g'/><site site='t'/>"), "wraps around a geom"},
    {EQUALITY("flex name='e' flex='f'"), "flex \"e\": an equality on a deformable body"},
    {MUJOCO("<deformable><flex/></deformable>"), "a deformable body"},
    {MUJOCO(DRIVEN("<muscle joint='j'/>")), "muscle: this kind of actuator"},
    {MUJOCO("<default><muscle force='1'/></default>" DRIVEN("<general joint='j'/>")), "gaintype"},
    {MUJOCO(DRIVEN("<general joint='j' dyntype='user'/>")), "dyntype"},
    {MUJOCO(DRIVEN("<general body='b'/>")), "an actuator on a body"},
    {MUJOCO(DRIVEN("<motor joint='j' delay='0.1' nsample='2'/>")), "delay"},
    {MUJOCO(DRIVEN("<motor joint='j' armature='1'/>")), "armature"},
    {MUJOCO(DRIVEN("<motor joint='j' damping='1'/>")), "damping"},
};

static void wrong_scenes_are_errors_even_when_lenient(void **state)
{
    for (size_t i = 0; i < 2 * COUNT(wrong); i++) {
        const pb_load_options options = {.text = wrong[i / 2].scene, .lenient = i % 2};
        assert_refused(*state, "a.xml", options, PB_ERROR_SCENE, wrong[i / 2].message);
        assert_holds(((reading *)*state)->error.message, "a.xml:");
    }
}

static void missing_physics_is_an_error_or_when_lenient_a_warning(void **state)
{
    for (size_t i = 0; i < COUNT(unsupported); i++) {
        pb_load_options options = {.text = unsupported[i].scene};
        assert_refused(*state, "a.xml", options, PB_ERROR_UNSUPPORTED, unsupported[i].message);
        options.lenient = true;
        assert_int_equal(try_reading(*state, "a.xml", options), PB_OK);
        assert_warned_once(*state, unsupported[i].message);
    }
}

static void missing_physics_that_is_switched_off_does_not_matter(void **state)
{
    const rigid_description *rigid = read_scene(
        *state, MUJOCO("<option cone='elliptic'><flag constraint='disable'/></option>" WORLD(
                    "<geom type='sdf'/>") "<equality><flex/></equality>"));
    assert_int_equal(rigid->geoms[0].contype | rigid->geoms[0].conaffinity, 0);
}

static void a_keyframe_is_not_shifted_by_what_is_left_out(void **state)
{
    reading *last = *state;
    const pb_load_options options = {
        .text = MUJOCO(DRIVEN("<muscle joint='j'/><motor joint='j'/>") "<keyframe><key qpos='1' "
                                                                       "ctrl='2 3'/></keyframe>"),
        .lenient = true};
    assert_int_equal(try_reading(last, "a.xml", options), PB_OK);
    assert_int_equal(last->scene.rigid.actuator_count, 1);
    assert_int_equal(last->scene.keyframes[0].entry_count, 1);
    assert_string_equal(last->scene.keyframes[0].entries[0].field, "qpos");
    assert_holds(last->report.warnings[1], "ctrl is left out");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READING_TEST(wrong_scenes_are_errors_even_when_lenient),
        READING_TEST(missing_physics_is_an_error_or_when_lenient_a_warning),
        READING_TEST(missing_physics_that_is_switched_off_does_not_matter),
        READING_TEST(a_keyframe_is_not_shifted_by_what_is_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
