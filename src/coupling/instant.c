#include "src/coupling/instant.h"

#include "src/rigid/health.h"
#include "src/rigid/motion.h"
#include "src/rigid/outputs.h"

pb_status instant_compute(const coupled_scene *scene, bool needs_poses, arena *memory,
                          coupled_instant *instant, pb_error *error)
{
    *instant = (coupled_instant){0};
    if (scene->forces)
        TRY(forces_place(scene->forces, &scene->force_values, scene->time, coupled_substep(scene),
                         memory, &instant->forces, error));
    if (!needs_poses && !fields_act_on(instant, MATTER_RIGID)) return PB_OK;

    const rigid_model *model = scene->rigid->model;
    const rigid_state state = coupled_rigid_state(scene);
    const rigid_inputs inputs = coupled_rigid_inputs(scene);
    TRY(check_rotations(model, state.qpos, &inputs, error));
    if (!kinematics_compute(scene->rigid, state.qpos, &inputs, memory, &instant->placed))
        return error_no_memory(error);
    if (!fields_act_on(instant, MATTER_RIGID) && !scene->model->partners.needs_start_motions)
        return PB_OK;
    if (!(instant->motions = dof_spatials_new(model, memory))) return error_no_memory(error);
    motion_spread(model, model->whole, instant->placed.axes, state.qvel, instant->motions);
    return PB_OK;
}

force_target body_target(const rigid_model *model, const coupled_instant *instant, int body)
{
    return (force_target){body_center(model, &instant->placed, body),
                          spatial_velocity_at(instant->motions[model->bodies[body].dof],
                                              instant->placed.inertias[body].center),
                          (uint64_t)body, MATTER_RIGID};
}

double *inputs_with_fields(const coupled_scene *scene, const coupled_instant *instant,
                           arena *memory)
{
    const rigid_model *model = scene->rigid->model;
    double *inputs =
        arena_copy(memory, scene->rigid_values.of[PB_INPUT], sizeof *inputs * model->input_count);
    if (!inputs || !fields_act_on(instant, MATTER_RIGID)) return inputs;
    double *applied = rigid_inputs_view(model, inputs).xfrc_applied;
    for (int b = 1; b < model->body_count; b++) {
        if (model->bodies[b].dof < 0) continue;
        const force_target target = body_target(model, instant, b);
        vec3_add_to(applied + LOAD_LENGTH * b,
                    instant->placed.inertias[b].mass * forces_on_body(&instant->forces, &target));
    }
    return inputs;
}

pb_status sensed_inputs(const coupled_scene *scene, arena *memory, coupled_instant *instant,
                        double **inputs, pb_error *error)
{
    TRY(instant_compute(scene, false, memory, instant, error));
    if (!(*inputs = inputs_with_fields(scene, instant, memory))) return error_no_memory(error);
    TRY(forces_check(&instant->forces, error));
    const coupler_model *model = scene->model;
    double *applied = rigid_inputs_view(scene->rigid->model, *inputs).xfrc_applied;
    const double *loads = scene->own.loads + LOAD_LENGTH * model->tool_count;
    for (int i = 0; i < LOAD_LENGTH * (model->carrier_count - model->tool_count); i++)
        applied[i] += loads[i];
    return PB_OK;
}
