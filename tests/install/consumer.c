// A user's program, built against the installed library: a slider's position after one step has
// the derivative h in its velocity.
#include <stdio.h>

#include <pullback/pullback.h>

static const char scene[] = "<mujoco><option timestep='0.25'/><worldbody><body>"
                            "<joint type='slide' axis='1 0 0'/><geom size='1'/>"
                            "</body></worldbody></mujoco>";

// The library has a function of this name inside. The two must not meet.
int error_write(const pb_error *error)
{
    return fprintf(stderr, "%s\n", error->message);
}

int main(void)
{
    pb_error error = {0};
    const pb_load_options options = {.size = sizeof options, .text = scene};
    pb_model *model = pb_model_load("slider.xml", &options, &error);
    pb_sim *sim = model ? pb_sim_new(model, NULL, &error) : NULL;
    pb_tape *tape = sim ? pb_tape_new(sim, NULL, &error) : NULL;

    const double one = 1;
    double gradient = 0;
    if (!tape || pb_step(sim, &error) ||
        pb_grad_add(tape, pb_model_field(model, "qpos", &error), &one, 1, &error) ||
        pb_step_back(tape, &error) ||
        pb_grad_get(tape, pb_model_field(model, "qvel", &error), &gradient, 1, &error))
        error_write(&error);
    printf("pullback %s: dq/dv = %g\n", pb_version(), gradient);

    pb_tape_free(tape);
    pb_sim_free(sim);
    pb_model_free(model);
    return gradient == 0.25 ? 0 : 1;
}
