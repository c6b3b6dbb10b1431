// The order of a step: its substeps, and within each the solvers and the coupler.
#include "src/base/parallel.h"
#include "src/engine/coupling.h"
#include "src/engine/listeners.h"
#include "src/engine/observers.h"
#include "src/engine/shortage.h"

// A static cloth that swings far takes some hundreds.
enum { USUAL_ITERATIONS = 1000 };

solver_context sim_context(pb_sim *sim, int slot, const field_values *values, pb_error *error)
{
    const rigid_options *options = &sim->model->scene.rigid.options;
    return (solver_context){.values = slot_values(&sim->model->slots[slot], values),
                            .scratch = &sim->scratch,
                            .threads = sim->threads,
                            .error = error,
                            .time = values->of[PB_STATE][STATE_TIME],
                            .substep = model_substep(sim->model),
                            .poll = &sim->poll,
                            .tolerance = options->tolerance,
                            .iterations =
                                options->has_cap ? options->iterations : USUAL_ITERATIONS};
}

pb_status sim_prepare(pb_sim *sim, pb_error *error)
{
    if (sim->is_prepared && !sim->parameters_were_set) return PB_OK;
    const size_t bytes = sizeof(double) * sim->model->lengths[PB_PARAMETER];
    sim->parameters_were_set = false;
    if (sim->is_prepared && !memcmp(sim->prepared_parameters, sim->values.of[PB_PARAMETER], bytes))
        return PB_OK;
    sim->is_prepared = false;
    for (int s = 0; s < sim->model->slot_count; s++) {
        if (!sim->model->slots[s].type->prepare) continue;
        arena_clear(&sim->scratch);
        const solver_context context = sim_context(sim, s, &sim->values, error);
        const solver_slot *slot = &sim->model->slots[s];
        const pb_status status = slot->type->prepare(sim->instances[s], &context);
        TRY(shortage_with_limit(shortage_in(slot, status, error), error));
    }
    memcpy(sim->prepared_parameters, sim->values.of[PB_PARAMETER], bytes);
    sim->is_prepared = true;
    return PB_OK;
}

pb_status sim_substep(pb_sim *sim, const field_values *values, arena *memory, unsigned traits,
                      substep_frame **frame, pb_error *error)
{
    const pb_model *model = sim->model;
    substep_frame *made =
        arena_take_zeroed(memory, sizeof *made + sizeof *made->solvers * (size_t)model->slot_count);
    const double *start =
        arena_copy(memory, values->of[PB_STATE], sizeof *start * model->copied_length);
    *frame = NULL;
    if (!made || !start)
        return shortage_for("a copy of the state: make the scene smaller", error_no_memory(error),
                            error);
    TRY(sim_check_interruption(sim, error));
    made->start = start;
    *frame = made;
    if (model->has_histories && traits & SUBSTEP_STARTS_STEP)
        TRY(sim_sense(sim, values, memory, made, error));

    arena_clear(&sim->scratch);
    solver_context contexts[SOLVER_COUNT];
    const int count = model->stepping_count;
    for (int s = 0; s < count; s++) {
        contexts[s] = sim_context(sim, s, values, error);
        if (!model->slots[s].type->recall)
            contexts[s].start = start + model->slots[s].offsets[PB_STATE];
        contexts[s].is_recorded = traits & SUBSTEP_IS_RECORDED;
        contexts[s].frame = memory;
    }
    if (model->coupler >= 0)
        TRY_SOLVER(&model->slots[model->coupler], sim_couple(sim, values, contexts, made), error);
    for (int s = 0; s < count && model->coupler < 0; s++)
        TRY_SOLVER(&model->slots[s],
                   model->slots[s].type->before_coupling(sim->instances[s], &contexts[s],
                                                         &made->solvers[s]),
                   error);
    for (int s = 0; s < count; s++)
        if (model->slots[s].type->after_coupling)
            TRY_SOLVER(&model->slots[s],
                       model->slots[s].type->after_coupling(sim->instances[s], &contexts[s],
                                                            made->solvers[s]),
                       error);
    values->of[PB_STATE][STATE_TIME] += model_substep(model);
    return PB_OK;
}

void sim_recall(const pb_sim *sim, const substep_frame *frame, double *state)
{
    numbers_copy(state, frame->start, sim->model->copied_length);
    for (int s = 0; s < sim->model->stepping_count; s++) {
        const solver_slot *slot = &sim->model->slots[s];
        if (slot->type->recall && frame->solvers[s])
            slot->type->recall(sim->instances[s], frame->solvers[s],
                               state + slot->offsets[PB_STATE]);
    }
}

static pb_status step_without_tape(pb_sim *sim, pb_error *error)
{
    for (int k = 0; k < sim->model->scene.substeps; k++) {
        substep_frame *frame;
        arena_clear(&sim->frame);
        TRY(sim_substep(sim, &sim->values, &sim->frame, k ? 0 : SUBSTEP_STARTS_STEP, &frame,
                        error));
    }
    return PB_OK;
}

static pb_status take_step(pb_sim *sim, pb_error *error)
{
    TRY(sim_prepare(sim, error));
    const size_t length = sim->model->lengths[PB_STATE];
    parallel_copy(sim->threads, sim->backup, sim->values.of[PB_STATE], length);
    const pb_status status =
        sim->tape ? sim->tape_calls->step(sim->tape, error) : step_without_tape(sim, error);
    if (status != PB_OK) {
        numbers_copy(sim->values.of[PB_STATE], sim->backup, length);
        error_prefix(error, "step %ld: ", sim->step_count);
        return shortage_with_limit(status, error);
    }
    sim->step_count++;
    sim->has_outputs = 0;
    return PB_OK;
}

pb_status pb_step(pb_sim *sim, pb_error *error)
{
    if (!sim->listeners) return take_step(sim, error);
    pb_status status = listeners_before_step(sim, error);
    if (status == PB_OK) status = take_step(sim, error);
    if (status == PB_OK)
        listeners_compare(sim, PB_STATE, 0, sim->model->lengths[PB_STATE], sim->backup);
    listeners_notify(sim);
    return status;
}
