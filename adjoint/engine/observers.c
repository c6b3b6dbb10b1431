#include "adjoint/engine/observers.h"

#include "adjoint/coupling/instant.h"
#include "adjoint/engine/coupling.h"
#include "src/engine/observers.h"

// NULL, or `room`.
static const observed_adjoint *observe(const sim_adjoint *adjoint, int slot,
                                       const field_values *values, observed_adjoint *room)
{
    if (slot == NO_SLOT) return NULL;
    *room = (observed_adjoint){sim_observed(adjoint->sim, slot, values), NULL, adjoint->bar};
    if (slot == ALL_SLOTS) return room;
    room->adjoint = adjoint->adjoints[slot];
    room->bar = slot_values(&adjoint->sim->model->slots[slot], &adjoint->bar);
    return room;
}

// The context points into `observed`.
static adjoint_context observer_context(sim_adjoint *adjoint, int s, const field_values *values,
                                        observed_adjoint observed[2], pb_error *error)
{
    const solver_slot *slot = &adjoint->sim->model->slots[s];
    arena_clear(&adjoint->sim->scratch);
    adjoint_context context = sim_adjoint_context(adjoint, s, values, &adjoint->bar, error);
    context.frame = &adjoint->sim->frame;
    context.observed = observe(adjoint, slot->observed, values, &observed[0]);
    context.also_observed = observe(adjoint, slot->also_observed, values, &observed[1]);
    return context;
}

static void seed_sources(sim_adjoint *adjoint, const solver_slot *slot, const bool *marks)
{
    for (int i = 0; i < slot->model.use_count; i++)
        if (use_is_due(slot, slot->model.uses[i], marks))
            adjoint->seeded[slot->model.uses[i].source] = adjoint->is_seeded = true;
}

// For an observer that is shown the coupler's loads among the rigid inputs.
static pb_status loaded_outputs_adjoint(sim_adjoint *adjoint, int s, const field_values *values,
                                        const adjoint_context *context, observed_adjoint *observed)
{
    const coupled_scene scene = sim_coupled_scene(adjoint->sim, values);
    const coupled_scene_bar bar = sim_coupled_scene_bar(adjoint);
    coupled_instant instant;
    TRY(sensed_inputs(&scene, context->frame, &instant, &observed->forward.values.of[PB_INPUT],
                      context->error));
    const double *inputs_bar = observed->bar.of[PB_INPUT] =
        ARENA_ZEROED(context->frame, double, scene.rigid->model->input_count);
    if (!inputs_bar) return error_no_memory(context->error);
    TRY(adjoint_type(adjoint, s)
            ->outputs(adjoint->adjoints[s], context,
                      adjoint->seeded + adjoint->sim->model->slots[s].first_field));
    return sensed_inputs_adjoint(&scene, &instant, inputs_bar, context->scratch, &bar)
               ? PB_OK
               : error_no_memory(context->error);
}

static pb_status slot_outputs_adjoint(sim_adjoint *adjoint, int s, const field_values *values,
                                      const void *evaluation, pb_error *error)
{
    const solver_slot *slot = &adjoint->sim->model->slots[s];
    const bool *seeded = adjoint->seeded + slot->first_field;
    if (!memchr(seeded, true, (size_t)slot->model.field_count)) return PB_OK;
    TRY(sim_provide_outputs(adjoint->sim, slot, seeded, values, error));
    seed_sources(adjoint, slot, seeded);
    observed_adjoint observed[2];
    adjoint_context context = observer_context(adjoint, s, values, observed, error);
    context.evaluation = evaluation;
    const arena_mark mark = arena_position(context.frame);
    const pb_status status =
        observes_loads(adjoint->sim->model, s)
            ? loaded_outputs_adjoint(adjoint, s, values, &context, observed)
            : adjoint_type(adjoint, s)->outputs(adjoint->adjoints[s], &context, seeded);
    arena_rewind(context.frame, mark);
    return status;
}

// The evaluation is the last slot's.
static pb_status outputs_adjoint_from(sim_adjoint *adjoint, int last, const field_values *values,
                                      const void *evaluation, pb_error *error)
{
    for (int s = last; s >= 0; s--)
        TRY(slot_outputs_adjoint(adjoint, s, values, s == last ? evaluation : NULL, error));
    sim_adjoint_forget_seeds(adjoint);
    return PB_OK;
}

pb_status sim_outputs_adjoint(sim_adjoint *adjoint, field_values values, pb_error *error)
{
    if (!adjoint->is_seeded) return PB_OK;
    return outputs_adjoint_from(adjoint, adjoint->sim->model->slot_count - 1, &values, NULL, error);
}

pb_status sim_output_evaluate(sim_adjoint *adjoint, pb_field output, const void **evaluation,
                              pb_error *error)
{
    const int s = slot_of_field(adjoint->sim->model, output);
    *evaluation = NULL;
    if (!adjoint_type(adjoint, s)->evaluate) return PB_OK;
    observed_adjoint observed[2];
    adjoint_context context = observer_context(adjoint, s, &adjoint->sim->values, observed, error);
    context.scratch = &adjoint->sim->lasting_scratch;
    arena_clear(context.scratch);
    if (observes_loads(adjoint->sim->model, s)) {
        const coupled_scene scene = sim_coupled_scene(adjoint->sim, &adjoint->sim->values);
        TRY(sensed_inputs(&scene, context.frame, &(coupled_instant){0},
                          &observed->forward.values.of[PB_INPUT], error));
    }
    return adjoint_type(adjoint, s)->evaluate(adjoint->adjoints[s], &context, evaluation);
}

pb_status sim_output_adjoint(sim_adjoint *adjoint, pb_field output, const void *evaluation,
                             pb_error *error)
{
    adjoint->seeded[output] = true;
    return outputs_adjoint_from(adjoint, slot_of_field(adjoint->sim->model, output),
                                &adjoint->sim->values, evaluation, error);
}

pb_status sim_sense_adjoint(sim_adjoint *adjoint, const field_values *values,
                            const substep_frame *frame, pb_error *error)
{
    const pb_model *model = adjoint->sim->model;
    for (int s = model->stepping_count; s < model->slot_count; s++) {
        if (!slot_senses(&model->slots[s])) continue;
        seed_sources(adjoint, &model->slots[s], NULL);
        observed_adjoint observed[2];
        const adjoint_context context = observer_context(adjoint, s, values, observed, error);
        TRY(adjoint_type(adjoint, s)->sense(adjoint->adjoints[s], &context, frame->solvers[s]));
    }
    return PB_OK;
}
