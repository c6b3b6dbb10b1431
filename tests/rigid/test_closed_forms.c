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

SUITE(rigid, cmocka_unit_test(a_wide_swing_has_the_exact_period),
      cmocka_unit_test(springs_dampers_and_actuators_follow_their_laws),
      cmocka_unit_test(constraints_rest_and_slide_as_their_laws_say))
