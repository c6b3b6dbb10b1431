#include "adjoint/engine/coupling.h"

#include "adjoint/coupling/exchange.h"

coupled_scene_bar sim_coupled_scene_bar(const sim_adjoint *adjoint)
{
    const pb_model *model = adjoint->sim->model;
    const field_values own = slot_values(&model->slots[model->coupler], &adjoint->bar);
    coupled_scene_bar bar = {.own = coupler_view_of(adjoint->sim->instances[model->coupler], &own),
                             .rigid = adjoint->adjoints[SOLVER_rigid],
                             .rigid_values =
                                 slot_values(&model->slots[SOLVER_rigid], &adjoint->bar)};
    if (model->forces >= 0)
        bar.force_values = slot_values(&model->slots[model->forces], &adjoint->bar);
    return bar;
}

pb_status sim_couple_adjoint(const sim_adjoint *adjoint, const field_values *values,
                             const adjoint_context *rigid, const substep_frame *frame,
                             const point_set_bar *const *sets_bar)
{
    const coupled_scene scene = sim_coupled_scene(adjoint->sim, values);
    const coupled_scene_bar bar = sim_coupled_scene_bar(adjoint);
    const bool had_memory =
        coupler_exchange_adjoint(&scene, rigid, frame->solvers[adjoint->sim->model->coupler],
                                 frame->solvers[SOLVER_rigid], sets_bar, &bar);
    return had_memory ? PB_OK : error_no_memory(rigid->error);
}
