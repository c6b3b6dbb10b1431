#include "src/engine/coupling.h"

#include "src/coupling/advance.h"
#include "src/coupling/exchange.h"
#include "src/coupling/part.h"
#include "src/engine/shortage.h"

coupled_scene sim_coupled_scene(const pb_sim *sim, const field_values *values)
{
    const pb_model *model = sim->model;
    const field_values own = slot_values(&model->slots[model->coupler], values);
    coupled_scene scene = {.model = sim->instances[model->coupler],
                           .own = coupler_view_of(sim->instances[model->coupler], &own),
                           .rigid = sim->instances[SOLVER_rigid],
                           .rigid_values = slot_values(&model->slots[SOLVER_rigid], values),
                           .time = values->of[PB_STATE][STATE_TIME]};
    if (model->forces < 0) return scene;
    scene.forces = sim->instances[model->forces];
    scene.force_values = slot_values(&model->slots[model->forces], values);
    return scene;
}

int exchanging_slot(const pb_model *model)
{
    const int last = model->stepping_count - 1;
    return model->slots[last].type->exchange ? last : NO_SLOT;
}

static pb_status show_solvers(const pb_sim *sim, solver_context *contexts, substep_frame *frame,
                              meeting *met)
{
    coupler_frame *coupled = met->coupled;
    met->of[MATTER_RIGID] = (partner){met->scene->rigid, .context = &contexts[SOLVER_rigid]};
    for (int s = SOLVER_rigid + 1; s < sim->model->stepping_count; s++) {
        const solver_type *type = sim->model->slots[s].type;
        if (coupled->blades.count) contexts[s].blades = &coupled->blades;
        contexts[s].around = &coupled->around;
        contexts[s].obstacles = &coupled->shown[type->matter];
        contexts[s].substeps_left = substeps_left(met->scene);
        TRY_SOLVER(&sim->model->slots[s],
                   type->before_coupling(sim->instances[s], &contexts[s], &frame->solvers[s]),
                   contexts[s].error);
        if (!type->points) continue;
        met->of[type->matter] =
            (partner){sim->instances[s], &contexts[s], frame->solvers[s], coupled->set_count};
        coupled->sets[coupled->set_count++] =
            (coupled_points){type->points(frame->solvers[s]), type->matter};
    }
    return PB_OK;
}

static const meeting *meeting_for(const pb_sim *sim, int slot, const solver_context *contexts,
                                  const substep_frame *frame, meeting *met)
{
    met->own = (partner){sim->instances[slot], &contexts[slot], .frame = frame->solvers[slot]};
    return met;
}

pb_status sim_couple(pb_sim *sim, const field_values *values, solver_context *contexts,
                     substep_frame *frame)
{
    const pb_model *model = sim->model;
    const coupled_scene scene = sim_coupled_scene(sim, values);
    const solver_context *rigid = &contexts[SOLVER_rigid];
    const int count = model->stepping_count, exchanging = exchanging_slot(model);
    meeting met = {.scene = &scene};
    TRY(coupler_place(&scene, rigid, count, &met.coupled));
    frame->solvers[model->coupler] = met.coupled;
    TRY(show_solvers(sim, contexts, frame, &met));
    coupler_drift(&scene, rigid, met.coupled);
    for (int s = 0; s < count; s++)
        if (model->slots[s].type->lead)
            TRY_SOLVER(&model->slots[s],
                       model->slots[s].type->lead(meeting_for(sim, s, contexts, frame, &met)),
                       rigid->error);
    for (int s = 0; s < count; s++) {
        const solver_type *type = model->slots[s].type;
        if (solves_alone(model, s))
            TRY_SOLVER(&model->slots[s],
                       type->solve(sim->instances[s], &contexts[s], frame->solvers[s]),
                       rigid->error);
        if (type->follow)
            TRY_SOLVER(&model->slots[s], type->follow(meeting_for(sim, s, contexts, frame, &met)),
                       rigid->error);
    }
    void **made = &frame->solvers[SOLVER_rigid];
    if (exchanging == NO_SLOT)
        TRY(coupler_exchange(&scene, rigid, met.coupled, made));
    else
        TRY_SOLVER(&model->slots[exchanging],
                   model->slots[exchanging].type->exchange(
                       meeting_for(sim, exchanging, contexts, frame, &met), made),
                   rigid->error);
    for (int s = 0; s < count; s++)
        if (model->slots[s].type->review)
            TRY(model->slots[s].type->review(meeting_for(sim, s, contexts, frame, &met)));
    return coupler_advance(&scene, met.coupled->carriers, rigid->error);
}

bool observes_loads(const pb_model *model, int slot)
{
    return model->coupler >= 0 && model->slots[slot].observed == SOLVER_rigid &&
           !model->slots[slot].type->attach;
}
