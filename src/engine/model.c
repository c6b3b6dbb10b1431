#include "src/engine/model.h"

#include <math.h>

#include "pullback/rollout.h"

const char *pb_version(void)
{
    return PULLBACK_VERSION;
}

const char *pb_model_name(const pb_model *model)
{
    return model->scene.name;
}

double pb_model_timestep(const pb_model *model)
{
    return model->scene.timestep;
}

int pb_model_substeps(const pb_model *model)
{
    return model->scene.substeps;
}

double pb_model_stable_substep(const pb_model *model)
{
    double stable = INFINITY;
    for (const solver_slot *slot = model->slots; slot < model->slots + model->slot_count; slot++) {
        const field_values own = slot_values(slot, &model->initial);
        if (slot->type->stable_substep)
            stable = fmin(stable, slot->type->stable_substep(slot->model.data, &own));
    }
    return stable;
}

const char *pb_model_warning(const pb_model *model, int index)
{
    return index >= 0 && (size_t)index < model->warning_count ? model->warnings[index] : NULL;
}

const char *pb_model_keyframe(const pb_model *model, int index)
{
    const bool exists = index >= 0 && index < model->scene.keyframe_count;
    return exists ? model->scene.keyframes[index].origin.name : NULL;
}

size_t pb_model_state_length(const pb_model *model)
{
    return model->lengths[PB_STATE];
}

int pb_model_field_count(const pb_model *model)
{
    return model->field_count;
}

pb_field pb_model_field(const pb_model *model, const char *name, pb_error *error)
{
    int first = 0;
    for (int end = name ? model->field_count : 0; first < end;) {
        const int middle = first + (end - first) / 2;
        if (strcmp(model->sorted_fields[middle]->info.name, name) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    if (name && first < model->field_count &&
        strcmp(model->sorted_fields[first]->info.name, name) == 0)
        return (pb_field)(model->sorted_fields[first] - model->fields);
    error_write(error, PB_ERROR_ARGUMENT, "there is no field '%s'", name ? name : "(NULL)");
    return -1;
}

const declared_field *model_field(const pb_model *model, pb_field number, pb_error *error)
{
    if (number >= 0 && number < model->field_count) return &model->fields[number];
    error_write(error, PB_ERROR_ARGUMENT, "there is no field number %d", number);
    return NULL;
}

const declared_field *model_field_for(const pb_model *model, pb_field number, const double *values,
                                      size_t length, pb_error *error)
{
    const declared_field *f = model_field(model, number, error);
    return f && field_check_length(f, values, length, error) == PB_OK ? f : NULL;
}

const pb_field_info *pb_model_field_info(const pb_model *model, pb_field field)
{
    return model_field(model, field, NULL) ? &model->fields[field].info : NULL;
}

pb_status model_start(const pb_model *model, const char *keyframe, const field_values *values,
                      pb_error *error)
{
    const keyframe_description *key = NULL;
    for (int k = 0; keyframe && !key && k < model->scene.keyframe_count; k++)
        if (strcmp(model->scene.keyframes[k].origin.name, keyframe) == 0)
            key = &model->scene.keyframes[k];
    if (keyframe && !key)
        return error_set(error, PB_ERROR_ARGUMENT, "there is no keyframe '%s'", keyframe);

    for (int role = PB_STATE; role <= PB_INPUT; role++)
        memcpy(values->of[role], model->initial.of[role], sizeof(double) * model->lengths[role]);
    if (!key) return PB_OK;
    values->of[PB_STATE][STATE_TIME] = key->time;
    for (int e = 0; e < key->entry_count; e++) {
        const keyframe_entry *entry = &key->entries[e];
        const declared_field *f = &model->fields[pb_model_field(model, entry->field, NULL)];
        numbers_copy(field_data(f, values), entry->values, entry->length);
    }
    return PB_OK;
}

pb_status pb_states_reset(const pb_model *model, const char *keyframe, double *states,
                          size_t length, const bool *chosen, int envs, pb_error *error)
{
    TRY(check_handle(model, "model", error));
    TRY(check_handle(chosen, "choice of environments", error));
    const size_t each = model->lengths[PB_STATE];
    if (!states || envs < 1 || length != each * (size_t)envs)
        return error_set(error, PB_ERROR_ARGUMENT,
                         "%d whole states have %zu entries each, not %zu in all", envs, each,
                         states ? length : 0);
    arena memory = {0};
    const field_values start = field_values_new(model->lengths, &memory);
    const pb_status status =
        memory.failed ? error_no_memory(error) : model_start(model, keyframe, &start, error);
    for (int env = 0; env < envs && status == PB_OK; env++)
        if (chosen[env]) numbers_copy(states + each * (size_t)env, start.of[PB_STATE], each);
    arena_free(&memory);
    return status;
}

pb_status model_check_state(const pb_model *model, const double *state, size_t length,
                            pb_error *error)
{
    if (!state || length != model->lengths[PB_STATE] ||
        state[STATE_LAYOUT] != model->initial.of[PB_STATE][STATE_LAYOUT])
        return error_set(error, PB_ERROR_ARGUMENT, "the state is not one of this model's");
    const size_t bad = first_not_finite(state, length);
    if (bad == length) return PB_OK;
    return error_set(error, PB_ERROR_ARGUMENT, "entry %zu of the state is not finite", bad);
}

pb_status pb_model_get(const pb_model *model, const char *keyframe, pb_field field, double *values,
                       size_t length, pb_error *error)
{
    if (!model_field_for(model, field, values, length, error)) return PB_ERROR_ARGUMENT;
    if (!keyframe && model->fields[field].info.role != PB_OUTPUT) {
        numbers_copy(values, field_data(&model->fields[field], &model->initial), length);
        return PB_OK;
    }
    pb_sim *sim = pb_sim_new(model, NULL, error);
    if (!sim) return PB_ERROR_MEMORY;
    pb_status status = pb_sim_reset(sim, keyframe, error);
    if (status == PB_OK) status = pb_get(sim, field, values, length, error);
    pb_sim_free(sim);
    return status;
}
