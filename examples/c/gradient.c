// How the final height of the quadruped's trunk depends on its controls and its masses.
//
//     cc gradient.c $(pkg-config --cflags --libs pullback) -o gradient
//     ./gradient examples/scenes/quadruped.xml
#include <pullback/pullback.h>

#include <stdio.h>
#include <stdlib.h>

enum { STEPS = 100, ACTUATORS = 12, BODIES = 14, POSITIONS = 19, HEIGHT = 2 };

static pb_error error;

static void check(bool succeeded)
{
    if (succeeded) return;
    (void)fprintf(stderr, "%s\n", error.message);
    exit(EXIT_FAILURE);
}

int main(int argc, char **argv)
{
    pb_model *model =
        pb_model_load(argc > 1 ? argv[1] : "examples/scenes/quadruped.xml", NULL, &error);
    check(model);
    pb_sim *sim = pb_sim_new(model, NULL, &error);
    check(sim);
    pb_tape *tape = pb_tape_new(sim, NULL, &error);
    check(tape);
    const pb_field ctrl = pb_model_field(model, "ctrl", &error);
    const pb_field qpos = pb_model_field(model, "qpos", &error);
    const pb_field body_mass = pb_model_field(model, "body_mass", &error);
    check(ctrl >= 0 && qpos >= 0 && body_mass >= 0);

    // Forward: the robot crouches. Each leg has an abduction, a hip and a knee servo.
    for (int t = 0; t < STEPS; t++) {
        double u[ACTUATORS] = {0};
        for (int leg = 0; leg < ACTUATORS; leg += 3) {
            u[leg + 1] = 0.1 * t / STEPS;
            u[leg + 2] = -0.2 * t / STEPS;
        }
        check(pb_set(sim, ctrl, u, ACTUATORS, &error) == PB_OK);
        check(pb_step(sim, &error) == PB_OK);
    }
    double q[POSITIONS];
    check(pb_get(sim, qpos, q, POSITIONS, &error) == PB_OK);

    // Backward: the loss is q[HEIGHT], so its derivative in qpos is 1 there.
    const double q_bar[POSITIONS] = {[HEIGHT] = 1};
    double u_bar[STEPS][ACTUATORS], mass_bar[BODIES];
    check(pb_grad_add(tape, qpos, q_bar, POSITIONS, &error) == PB_OK);
    for (int t = STEPS - 1; t >= 0; t--) {
        check(pb_step_back(tape, &error) == PB_OK);
        check(pb_grad_get(tape, ctrl, u_bar[t], ACTUATORS, &error) == PB_OK);
    }
    check(pb_grad_get(tape, body_mass, mass_bar, BODIES, &error) == PB_OK);

    printf("height after %g s: %.6f m\n", pb_sim_time(sim), q[HEIGHT]);
    for (int i = 0; i < ACTUATORS; i++)
        printf("d height / d ctrl[%s] at step %d: %+.6e m/rad\n",
               pb_model_field_info(model, ctrl)->labels[i], STEPS / 2, u_bar[STEPS / 2][i]);
    for (int i = 1; i < BODIES; i++)
        printf("d height / d body_mass[%s]: %+.6e m/kg\n",
               pb_model_field_info(model, body_mass)->labels[i], mass_bar[i]);

    pb_tape_free(tape);
    pb_sim_free(sim);
    pb_model_free(model);
    return EXIT_SUCCESS;
}
