#include "adjoint/sensors/solver.h"

#include "adjoint/sensors/sensors.h"

static pb_status compute_scene(stages needed, const adjoint_context *context, sensed_scene *scene)
{
    const solver_context forward = {.values = context->values,
                                    .frame = context->frame,
                                    .scratch = context->scratch,
                                    .threads = 1,
                                    .error = context->error,
                                    .observed = &context->observed->forward};
    return sensed_scene_compute(needed, &forward, scene);
}

static pb_status evaluate(const void *adjoint, const adjoint_context *context,
                          const void **evaluation)
{
    if (!sensors_are_on(&context->observed->forward)) return PB_OK;
    sensed_scene *scene = ARENA_ARRAY(context->frame, sensed_scene, 1);
    if (!scene) return error_no_memory(context->error);
    *evaluation = scene;
    return compute_scene(sensors_stages(adjoint), context, scene);
}

static pb_status outputs(void *adjoint, const adjoint_context *context, const bool *seeded)
{
    (void)seeded;
    if (!sensors_are_on(&context->observed->forward)) return PB_OK;
    const double *sensordata_bar = context->bar.of[PB_OUTPUT];
    const stages needed = seeded_stages(adjoint, sensordata_bar);
    sensed_scene own;
    const sensed_scene *scene = context->evaluation ? context->evaluation : &own;
    if (!context->evaluation) TRY(compute_scene(needed, context, &own));

    sensed_scene_bar scene_bar;
    const bool had_memory = sensed_scene_bar_new(needed, scene, context, &scene_bar) &&
                            sensors_read_adjoint(adjoint, scene, sensordata_bar, &scene_bar) &&
                            sensed_scene_adjoint(scene, &scene_bar, context);
    return had_memory ? PB_OK : error_no_memory(context->error);
}

const solver_adjoint sensors_adjoint = {.outputs = outputs, .evaluate = evaluate};
