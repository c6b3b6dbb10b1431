#include "tests/engine/batch_run.h"

#include "tests/support/draws.h"

#define ROWS(name, array)                                         \
    {                                                             \
        field_of(model, name), (double *)(array)[plan.first],     \
            sizeof(array)[0] / sizeof(double) * (size_t)plan.envs \
    }

pb_status batch_run_both_ways(const pb_model *model, pb_batch *batch, batch_plan plan,
                              batch_results *results, pb_error *error)
{
    batch_results given; // each array has the shape of what it is the gradient or cotangent of
    draw_numbers(&(random_stream){1}, 1, (double *)&given, sizeof given / sizeof(double));
    for (int env = 0; env < MOST_ENVS; env++)
        for (int b = 0; b < BATCH_BODIES; b++) given.mass_bar[env][b] += 2;

    const pb_values values[] = {ROWS("ctrl", given.ctrl_bar), ROWS("body_mass", given.mass_bar)};
    const pb_buffer observed = ROWS("xpos", results->xpos);
    const pb_rollout_options options = {.size = sizeof options,
                                        .steps = BATCH_STEPS,
                                        .envs = plan.envs,
                                        .threads = plan.threads,
                                        .values = values,
                                        .value_count = COUNT(values),
                                        .observe = &observed,
                                        .observe_count = 1,
                                        .tape = plan.tape};
    TRY(pb_rollout(batch, &options, error));
    if (!plan.tape) return PB_OK;
    const pb_values cotangent = ROWS("xpos", given.xpos);
    const pb_buffer gradients[] = {ROWS("ctrl", results->ctrl_bar),
                                   ROWS("body_mass", results->mass_bar),
                                   {field_of(model, "gravity"), results->gravity_bar, 3}};
    return pb_rollout_back(batch, &cotangent, 1, gradients, COUNT(gradients), error);
}
