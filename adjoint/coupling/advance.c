#include "adjoint/coupling/advance.h"

static void advance_tool_adjoint(const coupled_scene *scene, int t, const coupler_view *bar)
{
    const double h = coupled_substep(scene);
    const vec3 turn = h * vec3_load(scene->own.spins + 3 * t);
    const quat start = wide_load(scene->own.quats + 4 * t);
    quat step_bar = {0}, unit_bar = {0};
    quat_multiply_adjoint(quat_exp(turn), quat_normalize(start), wide_load(bar->quats + 4 * t),
                          &step_bar, &unit_bar);
    wide_store(bar->quats + 4 * t, normalize_adjoint(start, unit_bar));
    vec3_add_to(bar->spins + 3 * t, h * quat_exp_adjoint(turn, step_bar));
    vec3_add_to(bar->velocities + 3 * t, h * vec3_load(bar->positions + 3 * t));
}

// For a copy that overwrites.
static void hand_back(double *copy_bar, double *source_bar, int count)
{
    for (int i = 0; i < count; i++) {
        source_bar[i] += copy_bar[i];
        copy_bar[i] = 0;
    }
}

void coupler_advance_adjoint(const coupled_scene *scene, carrier *carriers_bar,
                             const coupled_scene_bar *bar)
{
    const coupler_model *model = scene->model;
    for (int t = 0; t < model->tool_count; t++) advance_tool_adjoint(scene, t, &bar->own);
    for (int c = 0; c < model->carrier_count; c++) {
        carriers_bar[c].load = load_read_from(bar->own.loads + LOAD_LENGTH * c);
        load_store(bar->own.loads + LOAD_LENGTH * c, SPATIAL_ZERO);
    }
    if (!model->mocap_count || !ends_step(scene)) return;
    const rigid_inputs inputs_bar = coupled_rigid_inputs_bar(bar);
    hand_back(bar->own.mocap_positions, inputs_bar.mocap_pos, 3 * model->mocap_count);
    hand_back(bar->own.mocap_quats, inputs_bar.mocap_quat, 4 * model->mocap_count);
}
