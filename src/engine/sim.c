// Making simulations, and reading and writing their fields.
#include "src/engine/sim.h"

#include <stdlib.h>

#include "src/base/threads.h"
#include "src/engine/listeners.h"
#include "src/engine/observers.h"
#include "src/engine/shortage.h"

static bool allocate(pb_sim *sim)
{
    const pb_model *model = sim->model;
    sim->values = field_values_new(model->lengths, &sim->memory);
    sim->backup = ARENA_ARRAY(&sim->memory, double, model->lengths[PB_STATE]);
    sim->prepared_parameters = ARENA_ARRAY(&sim->memory, double, model->lengths[PB_PARAMETER]);
    sim->wanted_outputs = ARENA_ZEROED(&sim->memory, bool, model->field_count);
    if (sim->memory.failed) return false;
    for (int role = 0; role < ROLE_COUNT; role++)
        numbers_copy(sim->values.of[role], model->initial.of[role], model->lengths[role]);
    for (int s = 0; s < model->slot_count; s++) {
        const solver_slot *slot = &model->slots[s];
        sim->instances[s] = slot->type->instance_new(
            slot->model.data, slot_values(slot, &sim->values).of[PB_PARAMETER], &sim->memory);
    }
    return !sim->memory.failed;
}

pb_status check_tape_options(const pb_model *model, const pb_tape_options *options, pb_error *error)
{
    if (options->window < 0 || options->steps < 0)
        return error_set(error, PB_ERROR_ARGUMENT, "a tape's window and steps cannot be negative");
    for (size_t i = 0; options->wrt && i < options->wrt_count; i++) {
        const declared_field *f = model_field(model, options->wrt[i], error);
        if (!f) return PB_ERROR_ARGUMENT;
        TRY(field_check_settable(f, error));
    }
    return PB_OK;
}

pb_sim *pb_sim_new(const pb_model *model, const pb_sim_options *options, pb_error *error)
{
    pb_sim_options chosen;
    if (check_handle(model, "model", error) != PB_OK ||
        options_read(&chosen, sizeof chosen, options, error) != PB_OK ||
        choose_threads(chosen.threads, &chosen.threads, error) != PB_OK)
        return NULL;
    pb_sim *sim = allocate_apart(sizeof *sim);
    const caller_poll poll = poll_new(chosen.interrupted, chosen.context);
    if (sim) *sim = (pb_sim){.model = model, .threads = chosen.threads, .poll = poll};
    if (sim && allocate(sim)) return sim;
    pb_sim_free(sim);
    (void)shortage_with_limit(shortage_for("a simulation", error_no_memory(error), error), error);
    return NULL;
}

void pb_sim_free(pb_sim *sim)
{
    if (!sim) return;
    if (sim->tape) sim->tape_calls->abandon(sim->tape);
    listeners_abandon(sim);
    arena_free(&sim->memory);
    arena_free(&sim->frame);
    arena_free(&sim->scratch);
    arena_free(&sim->lasting_scratch);
    free(sim);
}

const pb_model *pb_sim_model(const pb_sim *sim)
{
    return sim->model;
}

static pb_status check_not_read(const pb_sim *sim, const char *what, pb_error *error)
{
    if (sim->calling != CALLING_READERS) return PB_OK;
    return error_set(error, PB_ERROR_ORDER, "%s cannot change within a callback that only reads",
                     what);
}

pb_status sim_check_settable(const pb_sim *sim, const char *what, pb_error *error)
{
    TRY(check_not_read(sim, what, error));
    if (!sim->is_held) return PB_OK;
    return error_set(error, PB_ERROR_ORDER,
                     "%s cannot change during a recording: clear the tape first", what);
}

pb_status pb_set(pb_sim *sim, pb_field field, const double *values, size_t length, pb_error *error)
{
    if (!model_field_for(sim->model, field, values, length, error)) return PB_ERROR_ARGUMENT;
    const pb_field_info *info = &sim->model->fields[field].info;
    TRY(field_check_settable(&sim->model->fields[field], error));
    TRY((info->role == PB_INPUT ? check_not_read : sim_check_settable)(sim, info->name, error));
    TRY(field_check_bounds(&sim->model->fields[field], values, error));
    listeners_compare(sim, info->role, sim->model->fields[field].offset, length, values);
    numbers_copy(field_data(&sim->model->fields[field], &sim->values), values, length);
    sim->parameters_were_set |= info->role == PB_PARAMETER;
    sim->has_outputs = 0;
    listeners_notify(sim);
    return PB_OK;
}

pb_status pb_get(pb_sim *sim, pb_field field, double *values, size_t length, pb_error *error)
{
    if (!model_field_for(sim->model, field, values, length, error)) return PB_ERROR_ARGUMENT;
    if (sim->model->fields[field].info.role == PB_OUTPUT) TRY(sim_update_output(sim, field, error));
    numbers_copy(values, field_data(&sim->model->fields[field], &sim->values), length);
    return PB_OK;
}

double pb_sim_time(const pb_sim *sim)
{
    return sim->values.of[PB_STATE][STATE_TIME];
}

static void start_anew(pb_sim *sim, long step_count, unsigned more_changes)
{
    sim->step_count = step_count;
    sim->has_outputs = 0;
    listeners_note(sim, PB_CHANGE_GEOMETRY | PB_CHANGE_VELOCITY | more_changes);
    listeners_notify(sim);
}

void sim_replace_values(pb_sim *sim, const field_values *values, long step_count)
{
    for (int role = PB_STATE; role <= PB_PARAMETER; role++)
        numbers_copy(sim->values.of[role], values->of[role], sim->model->lengths[role]);
    sim->parameters_were_set = true;
    start_anew(sim, step_count, PB_CHANGE_PARAMETERS);
}

pb_status pb_sim_reset(pb_sim *sim, const char *keyframe, pb_error *error)
{
    TRY(sim_check_settable(sim, "the state", error));
    TRY(model_start(sim->model, keyframe, &sim->values, error));
    start_anew(sim, 0, 0);
    return PB_OK;
}

pb_status pb_sim_save(const pb_sim *sim, double *state, size_t length, pb_error *error)
{
    if (!state || length != sim->model->lengths[PB_STATE])
        return error_set(error, PB_ERROR_ARGUMENT, "a whole state has %zu entries, not %zu",
                         sim->model->lengths[PB_STATE], state ? length : 0);
    numbers_copy(state, sim->values.of[PB_STATE], length);
    return PB_OK;
}

pb_status pb_sim_restore(pb_sim *sim, const double *state, size_t length, pb_error *error)
{
    TRY(sim_check_settable(sim, "the state", error));
    TRY(model_check_state(sim->model, state, length, error));
    numbers_copy(sim->values.of[PB_STATE], state, length);
    start_anew(sim, 0, 0);
    return PB_OK;
}
