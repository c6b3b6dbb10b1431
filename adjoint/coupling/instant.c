#include "adjoint/coupling/instant.h"

#include "adjoint/forces/forces.h"
#include "adjoint/rigid/motion.h"

coupled_instant_bar instant_bar_new(const rigid_model *model, const coupled_instant *instant,
                                    arena *memory)
{
    coupled_instant_bar bar = {.forces = ARENA_ZEROED(memory, double, instant->forces.value_count)};
    if (instant->placed.poses || fields_act_on(instant, MATTER_RIGID))
        bar.placed = kinematics_bar_new(model, memory);
    return bar;
}

void instant_adjoint(const coupled_scene *scene, const coupled_instant *instant,
                     const coupled_instant_bar *instant_bar, const coupled_scene_bar *bar)
{
    if (scene->forces)
        forces_place_adjoint(&instant->forces, &scene->force_values, instant_bar->forces,
                             &bar->force_values);
    if (!instant->placed.poses) return;
    const rigid_inputs inputs = coupled_rigid_inputs(scene);
    const rigid_inputs inputs_bar = coupled_rigid_inputs_bar(bar);
    kinematics_adjoint(scene->rigid, coupled_rigid_state(scene).qpos, &inputs, &instant->placed,
                       &instant_bar->placed, coupled_rigid_state_bar(bar).qpos, &inputs_bar,
                       &bar->rigid->bar);
}

static void body_force_adjoint(const rigid_model *model, const coupled_instant *instant, int b,
                               vec3 push_bar, spatial *motions_bar,
                               const coupled_instant_bar *instant_bar)
{
    const force_target target = body_target(model, instant, b);
    const inertia *own = &instant->placed.inertias[b];
    const int i = model->bodies[b].dof;
    force_bar target_bar = {.values = instant_bar->forces};
    forces_on_body_adjoint(&instant->forces, &target, own->mass * push_bar, &target_bar);
    inertia *own_bar = &instant_bar->placed.inertias[b];
    own_bar->mass += vec3_dot(push_bar, forces_on_body(&instant->forces, &target));
    own_bar->center +=
        target_bar.position + vec3_cross(target_bar.velocity, instant->motions[i].angular);
    motions_bar[i] =
        spatial_add(motions_bar[i], spatial_force_at(own->center, target_bar.velocity, VEC3_ZERO));
}

bool inputs_with_fields_adjoint(const coupled_scene *scene, const coupled_instant *instant,
                                const double *inputs_bar, arena *scratch,
                                const coupled_instant_bar *instant_bar,
                                const coupled_scene_bar *bar)
{
    const rigid_model *model = scene->rigid->model;
    for (size_t i = 0; i < model->input_count; i++)
        bar->rigid_values.of[PB_INPUT][i] += inputs_bar[i];
    if (!fields_act_on(instant, MATTER_RIGID)) return true;
    const motion velocities = {coupled_rigid_state(scene).qvel, instant->motions,
                               dof_spatials_zeroed(model, scratch)};
    if (!velocities.bar) return false;
    const double *applied_bar = rigid_inputs_view(model, inputs_bar).xfrc_applied;
    for (int b = 1; b < model->body_count; b++)
        if (model->bodies[b].dof >= 0)
            body_force_adjoint(model, instant, b, vec3_load(applied_bar + LOAD_LENGTH * b),
                               velocities.bar, instant_bar);
    motion_spread_adjoint(model, model->whole, instant->placed.axes, &velocities,
                          instant_bar->placed.axes, coupled_rigid_state_bar(bar).qvel);
    return true;
}

bool sensed_inputs_adjoint(const coupled_scene *scene, const coupled_instant *instant,
                           const double *inputs_bar, arena *scratch, const coupled_scene_bar *bar)
{
    const coupler_model *model = scene->model;
    const double *applied_bar = rigid_inputs_view(scene->rigid->model, inputs_bar).xfrc_applied;
    double *loads_bar = bar->own.loads + LOAD_LENGTH * model->tool_count;
    for (int i = 0; i < LOAD_LENGTH * (model->carrier_count - model->tool_count); i++)
        loads_bar[i] += applied_bar[i];
    const coupled_instant_bar instant_bar = instant_bar_new(scene->rigid->model, instant, scratch);
    if (scratch->failed ||
        !inputs_with_fields_adjoint(scene, instant, inputs_bar, scratch, &instant_bar, bar))
        return false;
    instant_adjoint(scene, instant, &instant_bar, bar);
    return true;
}
