#include "src/coupling/advance.h"

static const double DIVERGED_BEYOND = 1e10;

static pb_status advance_tool(const coupled_scene *scene, int t, pb_error *error)
{
    const coupler_view *own = &scene->own;
    const double h = coupled_substep(scene);
    const vec3 position =
        vec3_load(own->positions + 3 * t) + h * vec3_load(own->velocities + 3 * t);
    const quat turned = quat_multiply(quat_exp(h * vec3_load(own->spins + 3 * t)),
                                      quat_normalize(wide_load(own->quats + 4 * t)));
    vec3_store(own->positions + 3 * t, position);
    wide_store(own->quats + 4 * t, turned);
    if (wide_sum(wide_absolute(position) + wide_absolute(turned)) <= DIVERGED_BEYOND) return PB_OK;
    return error_set(error, PB_ERROR_DIVERGED,
                     "the simulation diverged at tool '%s': check its pos, vel and angvel",
                     scene->model->tools[t].origin.name);
}

static void advance_clock(const coupled_scene *scene)
{
    const coupler_view *own = &scene->own;
    if (!ends_step(scene)) {
        own->clock[CLOCK_SUBSTEPS_DONE]++;
        return;
    }
    const rigid_inputs inputs = coupled_rigid_inputs(scene);
    numbers_copy(own->mocap_positions, inputs.mocap_pos, 3 * (size_t)scene->model->mocap_count);
    numbers_copy(own->mocap_quats, inputs.mocap_quat, 4 * (size_t)scene->model->mocap_count);
    own->clock[CLOCK_SUBSTEPS_DONE] = 0;
    own->clock[CLOCK_HAS_LAST_POSES] = 1;
}

pb_status coupler_advance(const coupled_scene *scene, const carrier *carriers, pb_error *error)
{
    for (int c = 0; c < scene->model->carrier_count; c++)
        load_store(scene->own.loads + LOAD_LENGTH * c, carriers[c].load);
    advance_clock(scene);
    for (int t = 0; t < scene->model->tool_count; t++) TRY(advance_tool(scene, t, error));
    return PB_OK;
}
