// Small scenes whose motion has a closed form.
#include <stdio.h>

#include "src/math/vec3.h"
#include "tests/rigid/outcome.h"

// Its inertia about the hinge is 0.1 + 2 * 0.5^2, and gravity's torque 10 sin q.
#define PENDULUM                                                                  \
    SCENE("<body pos='0 0 1'><joint axis='0 1 0'/><site pos='0 0 -2'/>"           \
          "<inertial pos='0 0 -0.5' mass='2' diaginertia='0.1 0.1 0.1'/></body>", \
          "", "qpos='2'")

// The period is 2 pi sqrt(I / m g l) over the arithmetic-geometric mean of 1 and cos(q / 2).
static void a_wide_swing_has_the_exact_period(void **state)
{
    (void)state;
    double arithmetic = 1, geometric = cos(1);
    for (int i = 0; i < 6; i++) {
        const double product = arithmetic * geometric;
        arithmetic = (arithmetic + geometric) / 2;
        geometric = sqrt(product);
    }
    char options[64];
    (void)snprintf(options, sizeof options, "integrator=RK4 timestep=%.17g",
                   2 * PI * sqrt(0.06) / arithmetic / 2000);
    const outcome outcomes[] = {
        {"release", PENDULUM, "", 1, "qvel", 0, -0.001 * 10 * sin(2) / 0.6, 1e-16},
        {"bottom", PENDULUM, options, 500, "qpos", 0, 0, 1e-10},
        {"speed", PENDULUM, options, 500, "qvel", 0, -sqrt(20 * (1 - cos(2)) / 0.6), 1e-10},
        {"far side", PENDULUM, options, 1000, "qpos", 0, -2, 1e-10},
        {"site", PENDULUM, "", 0, "site_xpos", 0, -2 * sin(2), 2e-15},
        {"centre", PENDULUM, "", 0, "subtree_com", 2, 1 - 0.5 * cos(2), 1e-15},
        {"orientation", PENDULUM, "", 0, "xquat", 6, sin(1), 1e-15},
        {"position", PENDULUM, "", 0, "xpos", 5, 1, 1e-15},
    };
    assert_outcomes(outcomes, COUNT(outcomes));
}

#define DRIVEN(actuator, key) SCENE(SLIDER("1 0 0", ""), "<actuator>" actuator "</actuator>", key)
#define COASTING(attributes) SCENE(SLIDER("1 0 0", attributes), "", "qvel='1'")

static void springs_dampers_and_actuators_follow_their_laws(void **state)
{
    (void)state;
    const outcome outcomes[] = {
        {"spring", COASTING("stiffness='8'"), "integrator=RK4", 500, "qpos", 0, sin(1) / 2, 1e-13},
        {"damper", COASTING("damping='4'"), "integrator=RK4", 500, "qvel", 0, exp(-1), 1e-13},
        {"implicit damper", COASTING("damping='6000'"), "", 2, "qvel", 0, 1. / 16, 1e-15},
        {"explicit damper", COASTING("damping='1000'"), "eulerdamp=disable", 2, "qvel", 0, 0.25,
         1e-15},
        {"implicit servo", DRIVEN("<velocity joint='j' kv='1500' gear='2'/>", "qvel='1'"),
         "integrator=implicitfast", 2, "qvel", 0, 1. / 16, 1e-15},
        {"motor", DRIVEN("<motor joint='j' gear='3' ctrlrange='-1 1'/>", "ctrl='5'"), "", 100,
         "qvel", 0, 0.15, 1e-14},
        {"force range", DRIVEN("<motor joint='j' gear='3' forcerange='-2 2'/>", "ctrl='-5'"), "",
         100, "qvel", 0, -0.3, 1e-14},
        {"critical servo", DRIVEN("<position joint='j' kp='8' dampratio='1'/>", "ctrl='1'"),
         "integrator=RK4", 500, "qpos", 0, 1 - 2 * exp(-1), 1e-12},
        {"exact filter",
         DRIVEN("<general joint='j' dyntype='filterexact' dynprm='0.01'/>", "ctrl='1'"), "", 10,
         "act", 0, 1 - exp(-1), 1e-15},
        {"integrator", DRIVEN("<general joint='j' dyntype='integrator'/>", "ctrl='3'"),
         "integrator=RK4", 1000, "qpos", 0, 0.25, 1e-13},
        {"steady spin",
         SCENE("<body><freejoint/><geom size='1'/></body>", "", "qvel='0 0 0 0 3 4'"), "", 400,
         "qpos", 6, 0.8 * sin(1), 1e-13},
    };
    assert_outcomes(outcomes, COUNT(outcomes));
}

// At a constant impedance d, a frictionless row rests at the depth g (1 - d) (tau zeta)^2.
#define SOFT "solimp='0.8 0.8 1' solref='0.05 1'"
#define DEPTH (10 * 0.2 * 0.05 * 0.05)
#define ON_FLOOR(floor, ball)                                              \
    SCENE("<geom type='plane' size='0 0 1' pos='0 0 -0.1' " floor "/>"     \
          "<body><freejoint/><geom size='0.1' mass='2' " ball "/></body>", \
          "", "")

static void constraints_rest_and_slide_as_their_laws_say(void **state)
{
    (void)state;
    const outcome outcomes[] = {
        {"limit",
         SCENE(SLIDER("0 0 1",
                      "range='0 1' margin='0.1' solimplimit='0.8 0.8 1' solreflimit='0.05 1'"),
               "", ""),
         "", 2000, "qpos", 0, 0.1 - DEPTH, 1e-12},
        {"friction loss", COASTING("frictionloss='3'"), "", 200, "qvel", 0, 0.7, 1e-13},
        {"frictionless", ON_FLOOR("condim='1' " SOFT, "condim='1' " SOFT), "", 2000, "qpos", 2,
         -DEPTH, 1e-12},
        {"priority", ON_FLOOR("condim='1' priority='1' " SOFT, ""), "solver=CG", 2000, "qpos", 2,
         -DEPTH, 1e-12},
        {"mixture",
         ON_FLOOR("condim='1' solmix='3' solimp='0.9 0.9 1' solref='0.04 1' margin='0.01'",
                  "condim='1' solimp='0.5 0.5 1' solref='0.08 1' margin='0.02'"),
         "", 2000, "qpos", 2, 0.03 - DEPTH, 1e-12},
        // Four edges, each 2 mu^2 (1 + mu^2) / impratio times as soft, at the larger friction.
        {"pyramid", ON_FLOOR("friction='0.5' " SOFT, "friction='2' " SOFT), "impratio=5", 4000,
         "qpos", 2, -2 * DEPTH, 1e-12},
        // Angular momentum about the contact point is kept, so it ends at 5/7 of its speed.
        {"rolling",
         SCENE("<geom type='plane' size='0 0 1'/><body pos='0 0 1'><freejoint/><geom "
               "size='1'/></body>",
               "", "qvel='1 0 0 0 0 0'"),
         "", 1000, "qvel", 0, 5. / 7, 1e-3},
    };
    assert_outcomes(outcomes, COUNT(outcomes));
}

#define PUCK(joint)                                                            \
    "<geom type='plane' size='0 0 1' pos='0 0 -0.1' friction='0.5' " SOFT "/>" \
    "<body><joint type='slide' axis='1 0 0'/>" joint                           \
    "<geom size='0.1' mass='2' friction='0.5' " SOFT "/></body>"
#define RISING "<joint type='slide' axis='0 0 1'/>"
// The second axis lies along the edge of the cone, so the first speed is vx + mu vz.
#define LEANING "<joint type='slide' axis='-0.5 0 1'/>"

static void elliptic_cones_rest_creep_slide_and_let_go(void **state)
{
    (void)state;
    const outcome outcomes[] = {
        {"rest", SCENE(PUCK(RISING), "", ""), "cone=elliptic", 2000, "qpos", 1, -DEPTH, 1e-12},
        // It creeps at the pull, times R = (1 - d) / (m d impratio), over b = 2 / (d tau).
        {"stuck", SCENE(PUCK(RISING), "", ""), "cone=elliptic impratio=4 gravity=2,0,-10", 2000,
         "qvel", 0, 2 * 0.25 / 4 / 50, 1e-12},
        {"sliding", SCENE(PUCK(LEANING), "", "qvel='3 0'"), "cone=elliptic impratio=4", 300, "qvel",
         0, 3 - 0.5 * 10 * 0.3, 1e-12},
        {"apart", SCENE(PUCK(RISING), "", "qpos='0 -0.001' qvel='1 2'"), "cone=elliptic", 100,
         "qvel", 0, 1, 1e-15},
    };
    assert_outcomes(outcomes, COUNT(outcomes));
}

#define TIED(world, equality) SCENE(world, "<equality>" equality "</equality>", "")
#define LOOSE "<body name='b'><freejoint/><geom size='0.1' mass='2'/><site name='s'/></body>"
#define HAND "<body name='h' mocap='true'><site name='palm'/></body>"
#define HELD(equality, key) SCENE(HAND LOOSE, "<equality>" equality "</equality>", key)
#define SECOND                                                                               \
    "<body><joint name='k' type='slide' axis='1 0 0' ref='1'/><geom size='0.1' contype='0' " \
    "conaffinity='0' mass='6'/></body>"
#define FIXED(joint) "<fixed name='" joint "'><joint joint='" joint "' coef='2'/></fixed>"

static void equalities_hold_what_they_tie(void **state)
{
    (void)state;
    const outcome outcomes[] = {
        {"connect", TIED(LOOSE, "<connect body1='b' anchor='0 0 0' " SOFT "/>"), "", 2000, "qpos",
         2, -DEPTH, 1e-12},
        {"weld", TIED(LOOSE, "<weld body1='b' " SOFT "/>"), "", 2000, "qpos", 2, -DEPTH, 1e-12},
        {"joint", TIED(SLIDER("0 0 1", ""), "<joint joint1='j' polycoef='0.3' " SOFT "/>"), "",
         2000, "qpos", 0, 0.3 - DEPTH, 1e-12},
        {"inactive", TIED(LOOSE, "<weld body1='b' active='false'/>"), "", 100, "qvel", 2, -1,
         1e-14},
        {"mocap position", HELD("<connect site1='s' site2='palm'/>", "mpos='0.3 0 0'"), "", 2000,
         "qpos", 0, 0.3, 1e-12},
        {"mocap turn", HELD("<weld body1='b' body2='h' torquescale='0.3'/>", "mquat='4 0 0 3'"), "",
         4000, "qpos", 6, 0.6, 1e-12},
        // Gravity is across both sliders, and a second equality holds k at 0.5 past its ref.
        {"polynomial",
         TIED(SLIDER("0 1 0", "") SECOND, "<joint joint1='j' joint2='k' polycoef='1 2 4 8 "
                                          "16'/><joint joint1='k' polycoef='0.5'/>"),
         "", 6000, "qpos", 0, 5, 1e-10},
        {"tendons",
         SCENE(SLIDER("0 1 0", "") SECOND,
               "<tendon>" FIXED("j")
                   FIXED("k") "</tendon><equality><tendon tendon1='k' polycoef='1'/>"
                              "<tendon tendon1='j' tendon2='k' polycoef='0 1 2'/></equality>",
               ""),
         "", 6000, "qpos", 0, 1.5, 1e-10},
    };
    assert_outcomes(outcomes, COUNT(outcomes));
}

// A free ball of mass 2 and inertia 0.8, turned by 90 degrees about z.
#define TURNED(actuator)                                                                        \
    SCENE("<site name='w'/><body quat='1 0 0 1'><freejoint name='j'/><geom size='1' mass='2'/>" \
          "<site name='s' pos='0 0 0.5'/></body>",                                              \
          "<actuator>" actuator "</actuator>", "ctrl='1'")
#define BOX(attributes, key)                                                    \
    SCENE("<body " attributes                                                   \
          "><freejoint/><geom type='box' size='0.1 0.2 0.3' mass='2'/></body>", \
          "", key)

static void tendons_sites_and_media_push_as_they_should(void **state)
{
    (void)state;
    const outcome outcomes[] = {
        // Two ropes share the weight of 20 through a pulley: each is half as long and pulls half.
        {"pulley",
         SCENE("<site name='a' pos='0 0 1'/><site name='b' pos='0 0 3'/><body><site name='s'/>"
               "<joint type='slide' axis='0 0 1' damping='40'/><geom size='0.1' mass='2'/></body>",
               "<tendon><spatial stiffness='200' springlength='1.5'><pulley divisor='2'/>"
               "<site site='a'/><site site='s'/><pulley divisor='2'/><site site='b'/>"
               "<site site='s'/></spatial></tendon>",
               ""),
         "", 4000, "qpos", 0, 0.4, 1e-12},
        {"site force", TURNED("<motor site='s' gear='4 0 0'/>"), "", 1, "qvel", 1, 0.002, 1e-17},
        {"site lever", TURNED("<motor site='s' gear='4 0 0'/>"), "", 1, "qvel", 4, 0.0025, 1e-17},
        {"reference site", TURNED("<motor site='s' refsite='w' gear='4 0 0'/>"), "", 1, "qvel", 0,
         0.002, 1e-17},
        {"reference length", TURNED("<position site='s' refsite='w' gear='0 0 1 0 0 1' kp='4'/>"),
         "", 1, "qvel", 5, 0.001 * 4 * (1 - 0.5 - PI / 2) / 0.8, 1e-17},
        {"in parent", TURNED("<motor jointinparent='j' gear='0 0 0 4 0 0'/>"), "", 1, "qvel", 4,
         -0.005, 1e-17},
        {"gravcomp", BOX("gravcomp='0.75'", ""), "", 100, "qvel", 2, -0.25, 1e-14},
        // The mean edge is 0.4, and the face across z is 0.2 by 0.4.
        {"viscous fall", BOX("", ""), "viscosity=10", 3000, "qvel", 2, -20 / (3 * PI * 0.4 * 10),
         1e-12},
        {"inertial fall", BOX("", ""), "density=2000 integrator=implicitfast", 3000, "qvel", 2,
         -0.5, 1e-12},
        {"viscous spin", BOX("", "qvel='0 0 0 0 0 1'"), "viscosity=1 integrator=RK4", 100, "qvel",
         5, exp(-0.1 * PI * 0.064 / (0.1 / 3)), 1e-10},
        {"wind", BOX("", ""), "viscosity=10 wind=3,0,0", 3000, "qvel", 0, 3, 1e-12},
    };
    assert_outcomes(outcomes, COUNT(outcomes));
}

SUITE(rigid, cmocka_unit_test(elliptic_cones_rest_creep_slide_and_let_go),
      cmocka_unit_test(equalities_hold_what_they_tie),
      cmocka_unit_test(tendons_sites_and_media_push_as_they_should),
      cmocka_unit_test(a_wide_swing_has_the_exact_period),
      cmocka_unit_test(springs_dampers_and_actuators_follow_their_laws),
      cmocka_unit_test(constraints_rest_and_slide_as_their_laws_say))
