#include "src/engine/observers.h"

#include "src/coupling/instant.h"
#include "src/engine/coupling.h"
#include "src/engine/shortage.h"

observed_solver sim_observed(const pb_sim *sim, int slot, const field_values *values)
{
    if (slot == ALL_SLOTS)
        return (observed_solver){NULL, *values, values->of[PB_STATE][STATE_TIME]};
    return (observed_solver){sim->instances[slot], slot_values(&sim->model->slots[slot], values),
                             values->of[PB_STATE][STATE_TIME]};
}

// The context points into `observed`.
static solver_context observer_context(pb_sim *sim, int s, const field_values *values,
                                       observed_solver observed[2], pb_error *error)
{
    const solver_slot *slot = &sim->model->slots[s];
    arena_clear(&sim->scratch);
    solver_context context = sim_context(sim, s, values, error);
    if (slot->observed != NO_SLOT) {
        observed[0] = sim_observed(sim, slot->observed, values);
        context.observed = &observed[0];
    }
    if (slot->also_observed != NO_SLOT) {
        observed[1] = sim_observed(sim, slot->also_observed, values);
        context.also_observed = &observed[1];
    }
    return context;
}

static pb_status update_output(pb_sim *sim, pb_field field, const field_values *values,
                               pb_error *error);

static pb_status update_sources(pb_sim *sim, const solver_slot *slot, const bool *marks,
                                const field_values *values, pb_error *error)
{
    for (int i = 0; i < slot->model.use_count; i++)
        if (use_is_due(slot, slot->model.uses[i], marks))
            TRY(update_output(sim, slot->model.uses[i].source, values, error));
    return PB_OK;
}

static pb_status compute_outputs(pb_sim *sim, int s, const field_values *values, pb_error *error)
{
    const solver_slot *slot = &sim->model->slots[s];
    const bool *wanted = sim->wanted_outputs + slot->first_field;
    TRY(sim_prepare(sim, error));
    TRY(update_sources(sim, slot, wanted, values, error));
    observed_solver observed[2];
    solver_context context = observer_context(sim, s, values, observed, error);
    context.frame = &sim->frame;
    const arena_mark mark = arena_position(context.frame);
    pb_status status = PB_OK;
    if (observes_loads(sim->model, s)) {
        const coupled_scene scene = sim_coupled_scene(sim, values);
        status = sensed_inputs(&scene, context.frame, &(coupled_instant){0},
                               &observed->values.of[PB_INPUT], error);
    }
    if (status == PB_OK) status = slot->type->outputs(sim->instances[s], &context, wanted);
    arena_rewind(context.frame, mark);
    return shortage_in(slot, status, error);
}

static pb_status update_output(pb_sim *sim, pb_field field, const field_values *values,
                               pb_error *error)
{
    const int s = slot_of_field(sim->model, field);
    if (sim->has_outputs & 1U << s && sim->wanted_outputs[field]) return PB_OK;
    sim->has_outputs &= ~(1U << s);
    sim->wanted_outputs[field] = true;
    TRY(compute_outputs(sim, s, values, error));
    sim->has_outputs |= 1U << s;
    return PB_OK;
}

pb_status sim_update_output(pb_sim *sim, pb_field field, pb_error *error)
{
    TRY(sim_prepare(sim, error));
    TRY(shortage_with_limit(update_output(sim, field, &sim->values, error), error));
    const declared_field *f = &sim->model->fields[field];
    const size_t bad = first_not_finite(field_data(f, &sim->values), f->info.length);
    if (bad == f->info.length) return PB_OK;
    return error_set(error, PB_ERROR_DIVERGED, "step %ld: %s overflows", sim->step_count,
                     field_entry_name(f, bad).text);
}

// All values share the simulation's buffer of outputs, which is kept only for its own.
pb_status sim_provide_outputs(pb_sim *sim, const solver_slot *slot, const bool *marks,
                              const field_values *values, pb_error *error)
{
    if (slot->model.use_count == 0) return PB_OK;
    const bool is_own = values == &sim->values;
    if (!is_own) sim->has_outputs = 0;
    const pb_status status = update_sources(sim, slot, marks, values, error);
    if (!is_own) sim->has_outputs = 0;
    return status;
}

// The last comes first, so that each sees the earlier ones' histories as they were.
pb_status sim_sense(pb_sim *sim, const field_values *values, arena *memory, substep_frame *frame,
                    pb_error *error)
{
    frame->has_sensed = true;
    for (int s = sim->model->slot_count - 1; s >= sim->model->stepping_count; s--) {
        const solver_slot *slot = &sim->model->slots[s];
        if (!slot_senses(slot)) continue;
        TRY(sim_provide_outputs(sim, slot, NULL, values, error));
        observed_solver observed[2];
        solver_context context = observer_context(sim, s, values, observed, error);
        context.start = frame->start + slot->offsets[PB_STATE];
        context.frame = memory;
        TRY_SOLVER(slot, slot->type->sense(sim->instances[s], &context, &frame->solvers[s]), error);
    }
    return PB_OK;
}
