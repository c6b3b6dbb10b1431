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
                             const adjoint_context *contexts, const substep_frame *frame,
                             const point_set_bar *const *sets_bar)
{
    const pb_model *model = adjoint->sim->model;
    const coupled_scene scene = sim_coupled_scene(adjoint->sim, values);
    const coupled_scene_bar bar = sim_coupled_scene_bar(adjoint);
    const adjoint_context *rigid = &contexts[SOLVER_rigid];
    const coupler_frame *coupled = frame->solvers[model->coupler];
    coupler_frame_bar coupled_bar = {.sets = sets_bar};
    if (!coupler_exchange_adjoint(&scene, rigid, coupled, frame->solvers[SOLVER_rigid],
                                  &coupled_bar, &bar))
        return error_no_memory(rigid->error);
    for (int s = model->stepping_count - 1; s > SOLVER_rigid; s--) {
        if (!model->slots[s].type->solve) continue;
        adjoint_context context = contexts[s];
        context.obstacles = &(obstacle_set_bar){coupled_bar.obstacles, coupled_bar.carriers};
        TRY(adjoint_type(adjoint, s)->solve(adjoint->adjoints[s], &context, frame->solvers[s]));
    }
    return coupler_drift_adjoint(&scene, rigid, coupled, &coupled_bar, &bar)
               ? PB_OK
               : error_no_memory(rigid->error);
}
